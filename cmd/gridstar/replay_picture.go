package main

import (
	"errors"
	"fmt"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/render"
	"gridstar/ros/replay"
)

// replayPicture collects the first path to each goal.
type replayPicture struct {
	goals []int
	paths [][]costmap.Pose
}

func (p *replayPicture) add(e *replay.Event) error {
	if status, _ := e.Outcome(); status == planner.StatusOK && (len(p.goals) == 0 || p.goals[len(p.goals)-1] != e.Goal()) {
		p.goals, p.paths = append(p.goals, e.Goal()), append(p.paths, e.Poses())
	}
	return nil
}

// write draws over the bag's last map. With verdicts it draws, for each goal, the two paths that lie farthest apart.
func (p *replayPicture) write(path string, r *replay.Replay, verdicts []replay.Verdict) error {
	costs, err := r.Costs()
	if err != nil {
		return err
	}
	if costs == nil {
		return errors.New(path + ": there is nothing to draw, since every map in the bag was refused")
	}
	scene := render.Scene{Costmap: costs}
	mark := func(at costmap.Point, kind render.MarkKind, label string, goal int) {
		scene.Marks = append(scene.Marks, render.Mark{Pose: costmap.Pose{X: at.X, Y: at.Y}, Kind: kind, Label: fmt.Sprintf("%s %d", label, goal)})
	}
	for i, poses := range p.paths {
		scene.Marks = append(scene.Marks, render.Mark{Pose: poses[len(poses)-1], Kind: render.Goal, Label: fmt.Sprintf("goal %d", p.goals[i])})
	}
	if verdicts == nil {
		scene.Paths = p.paths
	}
	for _, v := range verdicts {
		if v.Got != nil {
			scene.Paths = append(scene.Paths, v.Got)
		}
		if v.Want != nil {
			scene.Expected = append(scene.Expected, v.Want)
		}
		if len(v.Differences) > 0 && v.Want != nil {
			mark(v.WantAt, render.OnExpected, "expected", v.Goal)
			if v.Got != nil && v.GotAt != v.WantAt {
				mark(v.GotAt, render.OnPath, "replayed", v.Goal)
			}
		}
	}
	return writeFile(path, scene.WritePNG)
}
