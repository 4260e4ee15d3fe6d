package navigator

import (
	"reflect"

	"gridstar/costmap"
	"gridstar/planner"
)

// Reconfigure replaces the options, except for the site. The map with its patches, masks and marks, the goal and
// the pose stay, and the next step plans again. On error nothing changes.
func (n *Navigator) Reconfigure(o Options) error {
	o.Costmap.Site = n.options.Costmap.Site
	checked, err := New(o)
	if err != nil {
		return err
	}
	if n.costmap != nil {
		if err := n.rebuild(checked.options); err != nil {
			return err
		}
	}
	n.options = checked.options
	n.startOver()
	return nil
}

// rebuild replaces the costmap and the planner, as far as their options differ.
func (n *Navigator) rebuild(o Options) (err error) {
	costs := n.costmap
	if !reflect.DeepEqual(o.Costmap, n.options.Costmap) {
		o.Costmap.Site = costs.Options().Site
		if costs, err = costmap.New(costs.Occupancy(), o.Costmap); err != nil {
			return err
		}
	} else if reflect.DeepEqual(o.Planner, n.options.Planner) {
		return nil
	}
	search, err := planner.New(costs, o.Planner)
	if err != nil {
		return err
	}
	n.costmap, n.planner = costs, search
	n.sensed.Attach(costs)
	n.renewPlainMaps()
	if n.path != nil {
		n.path.Tracker = n.path.Retrack(search)
		n.path.version, n.path.elsewhere = 0, true // no costmap has version 0, so it is checked again
	}
	return nil
}
