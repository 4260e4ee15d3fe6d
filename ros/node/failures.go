package node

import (
	"io"
	"log/slog"
	"math"
	"slices"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/replay"
)

const (
	// maxUnwritten is how many failures, each with a copy of the map, may wait for the disk.
	maxUnwritten = 4
	// maxRecalled is how many failures are remembered, to know their retries.
	maxRecalled = 64
	// sameGoal is how near, in metres and in radians, two goals are one.
	sameGoal = 0.05
)

// failureSaver saves a bag of each distinct failure. The loop calls offer and close; run is a goroutine of its own.
type failureSaver struct {
	folder bagFolder
	log    *slog.Logger
	queue  chan *bridge.Failure

	settings *config.Settings
	recalled []bridge.Failure // the statuses and goals since the last path or change of settings
}

func newFailureSaver(s config.Settings, log *slog.Logger) *failureSaver {
	folder := bagFolder{path: s.FailureFolder, limit: int64(s.FailureFolderMB * 1e6)}
	return &failureSaver{folder: folder, log: log, queue: make(chan *bridge.Failure, maxUnwritten)}
}

// offer queues the failure of a step, if there is one and it is no retry. It never waits.
func (s *failureSaver) offer(out bridge.Output, settings *config.Settings) {
	if settings != s.settings || (out.Plan != nil && len(out.Plan.Poses) > 0) {
		s.settings, s.recalled = settings, nil
	}
	f := out.Failure
	if f == nil || slices.ContainsFunc(s.recalled, func(old bridge.Failure) bool { return old.Status == f.Status && nearTrips(old.Request, f.Request) }) {
		return
	}
	if len(s.queue) == cap(s.queue) {
		s.log.Warn("a failed plan is not saved: failures come faster than they are written")
		return
	}
	s.recalled = append(s.recalled[max(0, len(s.recalled)+1-maxRecalled):], bridge.Failure{Status: f.Status, Request: f.Request})
	f.Map.Data = slices.Clone(f.Map.Data)
	s.queue <- f
}

func nearTrips(a, b planner.Request) bool {
	nearVia := func(a, b planner.Via) bool { return a.HasHeading == b.HasHeading && near(a.Pose, b.Pose) }
	return near(a.Goal, b.Goal) && slices.EqualFunc(a.OtherGoals, b.OtherGoals, near) &&
		slices.EqualFunc(a.Via[a.ViaPassed:], b.Via[b.ViaPassed:], nearVia)
}

func near(a, b costmap.Pose) bool {
	return a.Point().Distance(b.Point()) <= sameGoal && math.Abs(b.TurnTo(a)) <= sameGoal
}

// close lets run return once the queue is written.
func (s *failureSaver) close() { close(s.queue) }

func (s *failureSaver) run() {
	for f := range s.queue {
		path, err := s.folder.add(f.Status, func(file io.WriteSeeker) error {
			names, err := ros.NewResolver("", "gridstar", nil) // those of a replay with no arguments
			if err != nil {
				return err
			}
			return replay.WriteFailure(file, f, names)
		})
		if err != nil {
			s.log.Error("a failed plan is not saved: " + err.Error())
		} else {
			s.log.Info("the failed plan is saved as " + path)
		}
	}
}
