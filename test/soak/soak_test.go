// Package soak_test keeps the node busy on a real roscore while its peers and the master are killed.
package soak_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"gridstar/ros"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

var (
	duration = flag.Duration("duration", time.Minute, "how long the soak lasts")
	seed     = flag.Uint64("seed", 1, "seed of the soak's maps, goals and faults")
)

const (
	mapTopic    = "/map"
	patchTopic  = "/map_updates"
	goalTopic   = "/move_base_simple/goal"
	cancelTopic = "/gridstar/cancel"
	tfTopic     = "/tf"
)

type soak struct {
	t      *testing.T
	core   *realros.Core
	node   *realros.Process
	client *ros.Node // the judge's ears; it is never killed
	judge  *judge
	world  world // under the mapper's mutex
	usages []usage

	mapper, operator, robot, viewer peer
}

func TestSoak(t *testing.T) {
	if deadline, ok := t.Deadline(); ok && time.Until(deadline) < *duration+time.Minute {
		t.Fatalf("-duration %v needs a longer -timeout", *duration)
	}
	s := newSoak(t)
	s.stream()
	faults, random := s.faults(), newRandom(0)
	began, count := time.Now(), 0
	for ; time.Since(began) < *duration || count < len(faults); count++ {
		if count%len(faults) == 0 {
			random.Shuffle(len(faults), func(a, b int) { faults[a], faults[b] = faults[b], faults[a] })
		}
		time.Sleep(time.Duration(random.Int64N(int64(4 * time.Second))))
		faults[count%len(faults)]()
		s.checkAnswers()
	}
	elapsed := time.Since(began)
	s.checkCostmap()
	s.node.Interrupt()
	if status := s.node.Wait(); status != 0 {
		t.Fatalf("the node ended with status %d:\n%s", status, s.lastWords())
	}
	figures := s.checkFlat()
	s.judge.locked(func() {
		j := s.judge
		if j.violation != nil {
			t.Error(j.violation)
		}
		fmt.Printf("soak: %v, seed %d, %d faults, %d goals, %d maps, %d wall patches, %d paths and %d make_plan paths judged%s\n",
			elapsed.Round(time.Second), *seed, count, len(j.goals), len(j.maps), j.patchCount/2, j.pathCount, j.planCount, figures)
	})
}

func newRandom(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, stream)) }

func newSoak(t *testing.T) *soak {
	t.Helper()
	core, j := realros.Start(t), newJudge()
	s := &soak{
		t: t, core: core, node: spawnNode(t, core), judge: j, world: world{random: newRandom(1)},
		mapper:   peer{name: "mapper", judge: j, topics: []string{mapTopic, patchTopic}},
		operator: peer{name: "operator", judge: j, topics: []string{goalTopic, cancelTopic}},
		robot:    peer{name: "robot", judge: j, topics: []string{tfTopic}},
		viewer:   peer{name: "viewer"},
	}
	var err error
	if s.client, err = ros.NewNode(t.Context(), ros.NodeConf{Name: "judge", MasterURI: core.URI, Host: realros.Host}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.client.Close)
	listen(s, "plan", j.hearPath)
	listen(s, "status", j.hearStatus)
	listen(s, "costmap", j.hearCostmap)
	listen(s, "costmap_updates", j.hearCostmapPatch)
	s.world.reshape()
	for _, p := range []*peer{&s.mapper, &s.operator, &s.robot, &s.viewer} {
		s.start(p)
	}
	return s
}

func listen[T any, P ros.Message[T]](s *soak, topic string, hear func(*T)) {
	subscriber, err := ros.NewSubscriber[T, P](ros.SubscriberConf[T]{
		Node: s.client, Topic: "/gridstar/" + topic, Callback: func(m *T) { s.judge.locked(func() { hear(m) }) },
	})
	if err != nil {
		s.t.Fatal(err)
	}
	s.await("a connection to "+topic, func() bool { return subscriber.Publishers() > 0 })
}

func (s *soak) start(p *peer) {
	p.start(s.core, func() {
		if p == &s.mapper { // the last one's final patches may be lost, so the next must not overtake this map
			s.sendMap()
			s.awaitJudge("a new mapper's map in the costmap", s.judge.hasReadAll)
		}
	})
}

// stream keeps up the load until the test ends.
func (s *soak) stream() {
	var streams sync.WaitGroup
	s.t.Cleanup(streams.Wait)
	every := func(period time.Duration, work func()) {
		streams.Go(func() {
			for ticks := time.Tick(period); s.t.Context().Err() == nil; <-ticks {
				work()
			}
		})
	}
	goals, requests, whole := newRandom(2), newRandom(3), false
	every(time.Second/50, s.operator.whileAlive(func() { s.operator.send(goalTopic, new(randomGoal(goals))) }))
	every(time.Second/30, s.robot.whileAlive(func() { s.robot.send(tfTopic, robotMessage()) }))
	every(time.Second/5, func() { s.makePlan(randomGoal(requests)) })
	every(time.Second/10, s.mapper.whileAlive(func() {
		wall := s.world.change()
		if whole = !whole; !whole {
			s.sendWall(wall)
			return
		}
		if s.world.random.IntN(10) == 0 {
			s.world.reshape()
		}
		s.sendMap()
	}))
}

func robotMessage() *msg.TFMessage {
	return &msg.TFMessage{Transforms: []msg.TransformStamped{robotNow()}}
}

func (s *soak) nextSerial() (serial int) {
	s.judge.locked(func() { serial = len(s.judge.edits) })
	return serial
}

func (s *soak) sendMap() { s.mapper.send(mapTopic, s.world.grid(s.nextSerial())) }

func (s *soak) sendWall(wall int) {
	s.mapper.send(patchTopic, s.world.wall(wall))
	s.mapper.send(patchTopic, patchOf(tally, tallyCells(s.nextSerial())))
}

// makePlan asks for a path from the robot, has it judged, and reports whether there was one. Calls fail while the master is away.
func (s *soak) makePlan(goal msg.PoseStamped) bool {
	ctx, cancel := context.WithTimeout(s.t.Context(), realros.Timeout)
	defer cancel()
	var response msg.GetPlanResponse
	err := s.client.CallService(ctx, "/gridstar/make_plan", msg.GetPlan, &msg.GetPlanRequest{Goal: goal}, &response)
	if err != nil || len(response.Plan.Poses) == 0 {
		return false
	}
	s.judge.locked(func() { s.judge.checkPlan(&response.Plan, goal.Pose.Position) })
	return true
}

// faults each kill something and bring it back.
func (s *soak) faults() []func() {
	respawn := func(p *peer, half msg.Message) func() {
		return func() {
			p.kill(half)
			if p == &s.robot {
				s.awaitJudge("the path of a lost robot to be withdrawn", func() bool {
					word := s.judge.status["status"]
					return (word == "waiting" || word == "tf_error") && len(s.judge.live.Poses) == 0
				})
			}
			s.start(p)
		}
	}
	return []func(){
		s.core.RestartMaster,
		respawn(&s.viewer, nil),
		respawn(&s.mapper, nil),
		respawn(&s.operator, nil),
		respawn(&s.mapper, &msg.OccupancyGrid{Data: make([]int8, 1<<20)}),
		respawn(&s.operator, new(farGoal())),
		respawn(&s.robot, robotMessage()),
	}
}

// checkAnswers is a barrier. With goals and maps held back, nothing later can cover for a path that the
// node fails to send or to withdraw.
func (s *soak) checkAnswers() {
	j := s.judge
	for _, p := range []*peer{&s.mapper, &s.operator} {
		p.mutex.Lock()
		defer p.mutex.Unlock()
	}
	moveDoorsByMap := func() {
		for wall := range s.world.doors {
			s.world.moveDoor(wall)
		}
		s.sendMap()
	}
	awaitPath := func(what string, goal *msg.PoseStamped) {
		now := s.world.grid(0)
		s.awaitJudge(what, func() bool {
			return j.hasReadAll() && j.answered == stampText(goal.Header.Stamp) && len(j.live.Poses) > 0 && isSafe(j.live.Poses, now)
		})
	}
	moveDoorsByMap()
	goal := new(farGoal())
	s.operator.send(goalTopic, goal)
	awaitPath("a path to the latest goal", goal)

	wall := s.world.random.IntN(len(s.world.doors))
	s.world.moveDoor(wall)
	s.sendWall(wall)
	awaitPath("a path that a patch cut to be replaced", goal)
	moveDoorsByMap()
	awaitPath("a path that a map cut to be replaced", goal)

	s.operator.send(cancelTopic, &msg.Empty{})
	s.awaitJudge("a cancelled path to be withdrawn", func() bool { return j.cancelled == j.answered && len(j.live.Poses) == 0 })
	moveDoorsByMap()
	s.awaitJudge("a map after the cancel, and no path", func() bool { return j.hasReadAll() && len(j.live.Poses) == 0 })
	s.measure()
	s.await("a path from make_plan", func() bool { return s.makePlan(farGoal()) })
}

// checkCostmap waits for the subscriber's patched copy to have the true walls.
func (s *soak) checkCostmap() {
	s.mapper.mutex.Lock()
	defer s.mapper.mutex.Unlock()
	s.sendMap()
	s.sendWall(s.world.change())
	truth := s.world.grid(s.nextSerial() - 1)
	s.awaitJudge("the costmap to match the map", func() bool {
		return slices.EqualFunc(s.judge.costmap.Data, truth.Data, func(a, b int8) bool { return (a == lethal) == (b == lethal) })
	})
}

// await waits for a condition, and ends the test at a violation or at the node's death.
func (s *soak) await(what string, condition func() bool) {
	realros.Eventually(s.t, what, func() bool {
		var violation error
		s.judge.locked(func() { violation = s.judge.violation })
		if violation != nil {
			s.t.Fatal(violation)
		}
		if s.node.Exited() {
			s.t.Fatalf("the node ended during the wait for %s:\n%s", what, s.lastWords())
		}
		return condition()
	})
}

func (s *soak) awaitJudge(what string, condition func() bool) {
	s.await(what, func() (met bool) {
		s.judge.locked(func() { met = condition() })
		return met
	})
}

// lastWords is the end of the node's output, where a race or a panic is reported.
func (s *soak) lastWords() string {
	output := s.node.Output()
	return output[max(0, len(output)-6000):]
}
