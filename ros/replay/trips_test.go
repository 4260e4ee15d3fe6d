package replay

import (
	"strings"
	"testing"

	"gridstar/ros/msg"
)

func TestWaypointsAndGoalsAreReplayed(t *testing.T) {
	goals := &msg.PoseArray{Header: msg.Header{FrameID: "map"}, Poses: []msg.Pose{pose(3.5, 2).Pose, pose(1, 2).Pose}}
	b := bagOf(t, entry{0, "/map", room("map", 0)}, entry{0, "/pose", pose(1, 1)},
		entry{1, "/gridstar/waypoints", pathThrough(3, 1, 3, 2, 1, 1)}, entry{2, "/gridstar/goals", goals})
	o := options()
	o.Settings.PlannerFrequency = 0
	events := eventsOf(t, b, o)
	wantStory(t, events, "0 #0 waiting, 1 #1 ok, 2 #2 ok")
	trip, choice := events[len(events)-2], events[len(events)-1]
	if length := trip.Number("length"); len(trip.Trip.Via) != 2 || length < 5.2 || length > 6 {
		t.Errorf("the round trip is %v m long, by way of %v", length, trip.Trip.Via)
	}
	if length := choice.Number("length"); choice.Number("goal_index") != 1 || length < 0.99 || length > 1.1 {
		t.Errorf("of two goals the status says %v", choice.Status.Values)
	}
	if _, err := ReadBaseline(b, "", o.Names); err == nil || !strings.Contains(err.Error(), "no nav_msgs/Path on /gridstar/plan") {
		t.Errorf("waypoints as a baseline give %v", err)
	}
}
