package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

func TestMasterLateFrozenAndRestarted(t *testing.T) {
	core := prepare(t)
	node := core.Spawn(binary(), "node", "_robot_radius:=0.25")
	node.Await("waiting for the ROS master")
	core.StartMaster()
	robot := drivingRobot(t, core)

	core.FreezeMaster()
	node.Await("lost the ROS master")
	robot.do("goal 3 3").awaitPathTo(3, 3)
	core.ThawMaster()
	node.Await("registered with the ROS master again")

	core.StopMaster()
	robot.do("goal 9 1").awaitDetour()
	core.StartMaster()
	newcomer := newPuppet(t, core).do("listen")
	newcomer.awaitDetour()
	contains(t, core.Run("rosparam", "get", "/gridstar/robot_radius"), "0.25")

	// The new master knows only the newcomer, and both are heard.
	newcomer.do("goal 2 4").awaitPathTo(2, 4)
	robot.do("goal 3 2").awaitPathTo(3, 2)

	core.Run("rosnode", "kill", "/gridstar")
	node.Succeed()
	robot.awaitStop()
}

func TestMasterFailsDuringStartUp(t *testing.T) {
	core := start(t)
	master, err := url.Parse(core.URI)
	if err != nil {
		t.Fatal(err)
	}
	relay := httputil.NewSingleHostReverseProxy(master)
	for first := range int32(5) {
		var calls atomic.Int32
		link := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if call := calls.Add(1) - 1; call == first || call == first+1 {
				http.Error(w, "the master is away", http.StatusBadGateway)
				return
			}
			relay.ServeHTTP(w, r)
		}))
		t.Cleanup(link.Close)
		node := core.Spawn("env", "ROS_MASTER_URI="+link.URL, binary(), "node", fmt.Sprint("__name:=node", first))
		node.Await("INFO waiting: ")
		node.Kill()
	}
}

func TestDuplicateNameHandsOver(t *testing.T) {
	core := start(t)
	older := core.Spawn(binary(), "node")
	robot := drivingRobot(t, core)
	newer := core.Spawn(binary(), "node")
	older.Succeed()
	robot.awaitStop()

	// The older node's leaving takes nothing from the newer.
	follower := newPuppet(t, core).do("listen")
	follower.awaitDetour()
	robot.do("goal 3 3")
	follower.awaitPathTo(3, 3)
	contains(t, core.Run("rosservice", "type", "/gridstar/make_plan"), "nav_msgs/GetPlan")
	follower.stopsCleanly(newer)
}
