package main

import (
	"errors"
	"fmt"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/render"
	"gridstar/ros/replay"
)

// replayPicture collects the first path to each goal, and the marks of its via points and goals.
type replayPicture struct {
	goal  int // of the latest path
	marks []render.Mark
	paths [][]costmap.Pose
}

func (p *replayPicture) add(e *replay.Event) error {
	if status, _ := e.Outcome(); status != planner.StatusOK || e.Goal() == p.goal {
		return nil
	}
	poses := e.Poses()
	p.goal, p.paths = e.Goal(), append(p.paths, poses)
	p.marks = append(p.marks, render.TripMarks(e.Trip, int(e.Number("goal_index")))...)
	p.marks = append(p.marks, render.Mark{Pose: poses[len(poses)-1], Kind: render.Goal, Label: fmt.Sprintf("goal %d", p.goal)})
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
	scene := render.Scene{Costmap: costs, Marks: p.marks}
	mark := func(at costmap.Point, kind render.MarkKind, label string, goal int) {
		scene.Marks = append(scene.Marks, render.Mark{Pose: costmap.Pose{X: at.X, Y: at.Y}, Kind: kind, Label: fmt.Sprintf("%s %d", label, goal)})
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
