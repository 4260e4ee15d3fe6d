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
	Map         costmap.Grid   // with its patches; clone its cells to keep them past the bridge's next call
	Sensed      []costmap.Cell // of Map
	TopicMask   *costmap.Grid  // nil without keepout_topic; never changes
}

// failure returns nil unless the report is of a failed search.
func (b *Bridge) failure(report *navigator.Report) *Failure {
	if report.Failed == nil {
		return nil
	}
	costs, request := report.Failed.Costs, report.Failed.Request
	f := &Failure{
		Time: b.now, Status: report.Status, Work: report.Path.Work, Settings: b.settings,
		Frame: b.mapFrame, Start: request.Start, Goal: request.Goal, Map: *costs.Occupancy(), Sensed: costs.SensedCells(),
	}
	if masks := costs.Options().Site.Masks; b.settings.KeepoutTopic != "" {
		f.TopicMask = masks[len(masks)-1]
	}
	return f
}
