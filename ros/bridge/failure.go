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
	Time      time.Time
	Status    planner.Status
	Work      int             // cells that the search visited
	Settings  config.Settings // with the site that was in force
	Frame     string          // of the grids and the poses
	Request   planner.Request
	Map       costmap.Grid   // with its patches; clone its cells to keep them past the bridge's next call
	Sensed    []costmap.Cell // of Map
	TopicMask *costmap.Grid  // nil without keepout_topic; never changes
}

// failure returns nil unless the report is of a failed search.
func (b *Bridge) failure(report *navigator.Report) *Failure {
	if report.Failed == nil {
		return nil
	}
	costs, request := report.Failed.Costs, report.Failed.Request
	f := &Failure{
		Time: b.now, Status: report.Status, Work: report.Path.Work, Settings: b.settings,
		Frame: b.mapFrame, Request: request, Map: *costs.Occupancy(), Sensed: costs.SensedCells(),
	}
	site := costs.Options().Site
	if last := len(site.Masks) - 1; b.settings.KeepoutTopic != "" {
		f.TopicMask, site.Masks = site.Masks[last], site.Masks[:last]
	}
	f.Settings.Costmap.Site = site
	return f
}
