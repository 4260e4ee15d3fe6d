package bridge

import (
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
)

// Failure is a failed search with all that went into it.
type Failure struct {
	Time        time.Time
	Status      planner.Status
	Work        int // cells that the search visited
	Settings    config.Settings
	Frame       string // of the grids and the poses
	Start, Goal costmap.Pose
	Map         costmap.Grid  // with its patches; clone its cells to keep them past the bridge's next call
	TopicMask   *costmap.Grid // nil without keepout_topic; never changes
}

// failure returns nil unless the report is of a failed search.
func (b *Bridge) failure(report *navigator.Report) *Failure {
	switch report.Status {
	case planner.StatusNoPath, planner.StatusStartBlocked, planner.StatusGoalBlocked,
		planner.StatusStartOutside, planner.StatusGoalOutside, planner.StatusTimeout:
	default:
		return nil
	}
	costs := b.navigator.Costmap()
	start, _, _ := b.locateRobot() // there is no search without it
	f := &Failure{
		Time: b.now, Status: report.Status, Work: report.Path.Work, Settings: b.settings,
		Frame: b.mapFrame, Start: start, Goal: PoseOf(b.goal.pose.Pose()), Map: *costs.Occupancy(),
	}
	if masks := costs.Options().Site.Masks; b.settings.KeepoutTopic != "" {
		f.TopicMask = masks[len(masks)-1]
	}
	return f
}
