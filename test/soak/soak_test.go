// Package soak_test keeps the node busy on a real roscore while its peers and the master are killed.
package soak_test

import (
	"context"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gridstar/ros"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

var (
	duration = flag.Duration("duration", 25*time.Second, "how long each of the two soaks lasts")
	seed     = flag.Uint64("seed", 1, "seed of the soak's maps, goals and faults")
)

const (
	mapTopic    = "/map"
	patchTopic  = "/map_updates"
	goalTopic   = "/move_base_simple/goal"
	cancelTopic = "/gridstar/cancel"
	tfTopic     = "/tf"
	scanTopic   = "/scan"
	action      = "/gridstar/navigate"
	// actionCancel cancels a client's latest goal.
	actionCancel = action + "/cancel"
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
	missions                        [2]peer // action clients

	laserOff atomic.Bool
	asking   sync.Mutex     // held for a make_plan call of the stream
	endings  map[string]int // of action goals, by state
	hopeless int            // goals behind the dog-leg that were given up
}

func TestSoak(t *testing.T) {
	t.Run("capped", func(t *testing.T) { runSoak(t, true) })
	t.Run("race", func(t *testing.T) { runSoak(t, false) })
}

func runSoak(t *testing.T, capped bool) {
	if deadline, ok := t.Deadline(); ok && time.Until(deadline) < *duration+time.Minute {
		t.Fatalf("-duration %v needs a longer -timeout", *duration)
	}
	s := newSoak(t, capped)
	s.stream()
	faults, random := s.faults(), newRandom(0)
	began, count := time.Now(), 0
	for ; time.Since(began) < *duration || count < len(faults); count++ {
		if count%len(faults) == 0 {
			random.Shuffle(len(faults), func(a, b int) { faults[a], faults[b] = faults[b], faults[a] })
		}
		time.Sleep(time.Duration(random.Int64N(int64(time.Second))))
		faults[count%len(faults)]()
		s.checkAnswers(bodies[count%len(bodies)])
	}
	elapsed := time.Since(began)
	s.checkCostmap()
	peak := s.node.PeakMemory()
	if capped && peak > memoryCap {
		t.Errorf("the node had %d bytes resident, over the cap", peak)
	}
	for i := range s.missions {
		p := &s.missions[i]
		p.mutex.Lock()
		defer p.mutex.Unlock()
		s.audit(p)
	}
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
		fmt.Printf("%s: %v, seed %d, %d faults, %d goals, %d maps, %d wall patches, %d scans of %d posts, %d hopeless goals, "+
			"%d paths and %d make_plan paths judged, action goals %v, peak resident MB %d%s\n",
			t.Name(), elapsed.Round(time.Second), *seed, count, len(j.goals), len(j.maps), j.patchCount/2, j.scanCount, len(j.posts), s.hopeless,
			j.pathCount, j.planCount, s.endings, peak/1e6, figures)
	})
}

func newRandom(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, stream)) }

func newSoak(t *testing.T, capped bool) *soak {
	t.Helper()
	core, j := realros.Start(t), newJudge()
	s := &soak{
		t: t, core: core, node: spawnNode(t, core, capped), judge: j, world: world{random: newRandom(1)}, endings: map[string]int{},
		mapper:   peer{name: "mapper", judge: j, topics: []string{mapTopic, patchTopic}},
		operator: peer{name: "operator", judge: j, topics: []string{goalTopic, cancelTopic}},
		robot:    peer{name: "robot", judge: j, topics: []string{scanTopic, tfTopic}},
		viewer:   peer{name: "viewer"},
	}
	for i := range s.missions {
		s.missions[i] = peer{name: fmt.Sprint("mission", i), judge: j, topics: []string{action}}
	}
	j.movePost(postArea.Min)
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
	for _, p := range []*peer{&s.mapper, &s.operator, &s.robot, &s.viewer, &s.missions[0], &s.missions[1]} {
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
	goals, requests, posts, whole, ticks := newRandom(2), newRandom(3), newRandom(4), false, 0
	every(time.Second/50, s.operator.whileAlive(func() { s.operator.send(goalTopic, randomGoal(goals)) }))
	for i := range s.missions {
		p, random := &s.missions[i], newRandom(uint64(5+i))
		every(time.Second/time.Duration(4+i), p.whileAlive(func() {
			if p.send(action, randomGoal(random)); random.IntN(4) == 0 {
				p.send(actionCancel, &msg.Empty{})
			}
		}))
	}
	every(time.Second/30, s.robot.whileAlive(func() {
		pose := robotMessage()
		s.robot.send(tfTopic, pose)
		if ticks++; ticks%3 == 0 && !s.laserOff.Load() {
			var seen post
			s.judge.locked(func() { seen = *s.judge.post() })
			s.robot.send(scanTopic, scanOf(seen.cell, pose.Transforms[0].Header.Stamp))
		}
	}))
	every(time.Second, s.mapper.whileAlive(func() { s.movePost(randomCell(posts, postArea)) }))
	every(time.Second/5, func() {
		s.asking.Lock()
		defer s.asking.Unlock()
		s.makePlan(randomGoal(requests))
	})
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

// movePost needs the mapper's mutex, as the rest of the world does.
func (s *soak) movePost(cell image.Point) { s.judge.locked(func() { s.judge.movePost(cell) }) }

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
func (s *soak) makePlan(goal *msg.PoseStamped) bool {
	ctx, cancel := context.WithTimeout(s.t.Context(), realros.Timeout)
	defer cancel()
	var response msg.GetPlanResponse
	err := s.client.CallService(ctx, "/gridstar/make_plan", msg.GetPlan, &msg.GetPlanRequest{Goal: *goal}, &response)
	if err != nil || len(response.Plan.Poses) == 0 {
		return false
	}
	s.judge.locked(func() { s.judge.checkPlan(&response.Plan, goal) })
	return true
}

// faults each break something and bring it back.
func (s *soak) faults() []func() {
	respawn := func(p *peer, half msg.Message) func() {
		return func() {
			if p.kill(half); p == &s.robot {
				s.awaitStop("the robot's pose is not known")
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
		respawn(&s.operator, farGoal()),
		respawn(&s.robot, scanOf(postArea.Min, msg.Time{})),
		func() {
			p := &s.missions[0]
			func() {
				p.mutex.Lock()
				defer p.mutex.Unlock()
				s.audit(p)
				p.send(action, farGoal())
			}()
			respawn(p, nil)()
		},
		func() {
			s.laserOff.Store(true)
			s.awaitStop("no scan has arrived")
			s.laserOff.Store(false)
		},
		s.checkHopeless,
	}
}

func (s *soak) awaitStop(reason string) {
	s.awaitJudge("no path, and the reason "+reason, func() bool { return strings.Contains(s.judge.reason, reason) && len(s.judge.live.Poses) == 0 })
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

// lastWords is the node's report of a race, a panic or a lack of memory, or else the end of its output.
func (s *soak) lastWords() string {
	output := s.node.Output()
	if at := regexp.MustCompile(`(?m)^(WARNING: DATA RACE|panic|fatal error|runtime|SIG)`).FindStringIndex(output); at != nil {
		return fmt.Sprintf("%.6000s", output[at[0]:])
	}
	return output[max(0, len(output)-6000):]
}
