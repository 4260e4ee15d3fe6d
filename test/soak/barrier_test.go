package soak_test

import (
	"slices"
	"sync"
	"time"

	"gridstar/ros/msg"
	"gridstar/test/realros"
)

// hold stops the streams of goals and of changes to the world, so that nothing later can cover for a path
// or a result that the node fails to send.
func (s *soak) hold() (release func()) {
	mutexes := []*sync.Mutex{&s.mapper.mutex, &s.operator.mutex, &s.missions[0].mutex, &s.missions[1].mutex}
	for _, mutex := range mutexes {
		mutex.Lock()
	}
	return func() {
		for _, mutex := range mutexes {
			mutex.Unlock()
		}
	}
}

// quieten returns once the node has read every goal of the held streams, and has none.
func (s *soak) quieten() {
	for i := range s.missions {
		s.settle(&s.missions[i])
	}
	goal := farGoal()
	s.operator.send(goalTopic, goal)
	s.awaitJudge("the latest goal's status", func() bool { return s.judge.status["goal_stamp"] == stampText(goal.Header.Stamp) })
	s.operator.send(cancelTopic, &msg.Empty{})
	s.awaitStop("cancelled: ")
}

// settle ends an action client's goals by one that is refused, and wants a final state for each.
func (s *soak) settle(p *peer) map[string]string {
	goal := farGoal()
	goal.Header.FrameID = ""
	p.send(action, goal)
	endings := s.awaitEnding(p, goal, "ABORTED")
	for _, stamp := range p.goals {
		if endings[stamp] == "" {
			s.t.Fatalf("%s's goal %s has no final state, and a later one has", p.name, stamp)
		}
	}
	return endings
}

// audit settles and counts a client's goals, before its process ends.
func (s *soak) audit(p *peer) {
	for _, state := range s.settle(p) {
		s.endings[state]++
	}
}

// awaitEnding wants an action goal to end in a state, and returns all its client's endings.
func (s *soak) awaitEnding(p *peer, goal *msg.PoseStamped, want string) (endings map[string]string) {
	stamp := stampText(goal.Header.Stamp)
	s.await("an action goal to end as "+want, func() bool {
		time.Sleep(20 * time.Millisecond) // reading a long output is dear
		var err error
		if endings, err = p.endings(); err != nil {
			s.t.Fatal(err)
		}
		return endings[stamp] != ""
	})
	if endings[stamp] != want {
		s.t.Fatalf("%s's goal %s ended as %s, want %s", p.name, stamp, endings[stamp], want)
	}
	return endings
}

// setBody changes the footprint while there is no path.
func (s *soak) setBody(b body) {
	s.asking.Lock()
	defer s.asking.Unlock()
	s.awaitJudge("the last path to be judged", func() bool { return len(s.judge.statuses)+len(s.judge.live.Poses) == 0 })
	request := &msg.ReconfigureRequest{Config: msg.Config{Strs: []msg.Parameter[string]{{Name: "footprint", Value: b.footprint()}}}}
	realros.Eventually(s.t, "a new footprint", func() bool {
		return s.client.CallService(s.t.Context(), "/gridstar/set_parameters", msg.Reconfigure, request, new(msg.ReconfigureResponse)) == nil
	})
	s.judge.locked(func() { s.judge.body = b })
}

func (s *soak) moveDoorsByMap() {
	for wall := range s.world.doors {
		s.world.moveDoor(wall)
	}
	s.sendMap()
}

// truth returns the world with its post.
func (s *soak) truth() *msg.OccupancyGrid {
	grid := s.world.grid(s.nextSerial() - 1)
	s.judge.locked(func() { grid.Data[indexOf(s.judge.post().cell, grid)] = lethal })
	return grid
}

// awaitPath returns the live path to a goal, once that is safe in the world as it is.
func (s *soak) awaitPath(what string, goal *msg.PoseStamped) (path *msg.Path) {
	j, truth, safe := s.judge, s.truth(), false
	s.awaitJudge(what, func() bool {
		if path != j.live {
			path, safe = j.live, len(j.live.Poses) > 0 && j.body.drive(j.live.Poses, truth) == nil
		}
		return safe && j.hasReadAll() && j.answered == stampText(goal.Header.Stamp)
	})
	return path
}

// checkAnswers takes one goal through all that can happen to it, and leaves the robot with another body.
func (s *soak) checkAnswers(next body) {
	defer s.hold()()
	j, mission := s.judge, &s.missions[1]
	s.moveDoorsByMap()
	s.quieten()
	goal := farGoal()
	mission.send(action, goal)
	s.awaitPath("a path to the latest goal", goal)

	wall := s.world.random.IntN(len(s.world.doors))
	s.world.moveDoor(wall)
	s.sendWall(wall)
	s.awaitPath("a path that a patch cut to be replaced", goal)
	s.moveDoorsByMap()
	for _, pose := range s.awaitPath("a path that a map cut to be replaced", goal).Poses {
		if cell := flat(pose.Pose).Point().Scale(1 / resolution).Floor(); cell.X >= postArea.Min.X {
			s.movePost(cell)
			break
		}
	}
	s.awaitPath("a path that a post cut to be replaced", goal)

	mission.send(actionCancel, &msg.Empty{})
	s.awaitEnding(mission, goal, "PREEMPTED")
	s.awaitStop("cancelled: ")
	s.moveDoorsByMap()
	s.awaitJudge("a map after the cancel, and no path", func() bool { return j.hasReadAll() && len(j.live.Poses) == 0 })

	ahead := &msg.PoseStamped{Header: header(), Pose: robotAt(time.Now().Add(time.Second / 2))}
	mission.send(action, ahead)
	s.awaitEnding(mission, ahead, "SUCCEEDED")
	s.awaitStop("arrived: ")

	s.setBody(disc) // the node's usage depends on the body
	s.await("a path from make_plan", func() bool { return s.makePlan(farGoal()) })
	s.measure()
	s.setBody(next)
}

// checkHopeless asks for the other hall by the action and by make_plan at once. The tugger fits the dog-leg but cannot
// turn in it, so only a search of every heading in a hall can tell.
func (s *soak) checkHopeless() {
	defer s.hold()()
	s.quieten()
	s.setBody(tugger)
	s.world.extent = halls
	s.sendMap()
	s.awaitJudge("the halls", s.judge.hasReadAll)
	goal, mission := otherHall(), &s.missions[1]
	mission.send(action, goal)
	if s.makePlan(otherHall()) {
		s.t.Fatal("make_plan has a path through the dog-leg")
	}
	s.awaitEnding(mission, goal, "ABORTED")
	s.awaitStop("timeout: the goal is given up after planner_patience") // no_path would mean that the search had it easy
	s.hopeless++
	s.world.reshape()
	s.sendMap()
}

// checkCostmap waits for the subscriber's patched copy to have the true walls and the post, and no mark of an earlier one.
func (s *soak) checkCostmap() {
	defer s.hold()()
	s.sendMap()
	s.sendWall(s.world.change())
	truth := s.truth()
	s.awaitJudge("the costmap to match the map", func() bool {
		return slices.EqualFunc(s.judge.costmap.Data, truth.Data, func(a, b int8) bool { return (a == lethal) == (b == lethal) })
	})
}
