// Package replay runs the node's logic on a bag, on the bag's own time, and compares the outcome with a baseline.
// It has no sockets and no wall clock, so the same input gives the same events on every run.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

const (
	// workPerSecond turns max_planning_time into cells that a search may visit.
	workPerSecond = 100e6
	// maxIdleSteps is how often timers fire between two messages. It bounds what a leap in a bag's times costs.
	maxIdleSteps = 3600
)

// Names are those of the node that is replayed. *ros.Resolver has these methods.
type Names interface {
	Name() string
	Resolve(name string) string
}

// Goal is a goal that is added to the bag's own.
type Goal struct {
	Pose  costmap.Pose  // in the frame of the bag's first map
	After time.Duration // from the bag's start
}

// Options say what to replay.
type Options struct {
	Settings config.Settings
	Names    Names
	Goals    []Goal
	Log      func(at time.Time, line bridge.Log) // gets the node's log but for its statuses; may be nil
}

// Replay is one run of a bag.
type Replay struct {
	bag     *bag.Reader
	options Options
	inputs  map[*bag.Connection][]bridge.Frame // what each connection feeds; the frames have no data
	ignored []string                           // warnings about connections of the wrong type
	notes   []string
	goals   []timedFrame // the added ones that are still to come, earliest first

	bridge       *bridge.Bridge
	now          time.Time
	commandWaits bool // a goal or a cancel has come since the last step
	costs        *costmap.Costmap
}

type timedFrame struct {
	at time.Time
	bridge.Frame
}

// New prepares a replay. If the bag lacks a map, a pose or a goal, the error says which, and names the topics that would fit.
// In a ROS 2 bag, Nav2's topics stand in for those that are missing: see [Replay.Notes].
func New(b *bag.Reader, o Options) (*Replay, error) {
	r := &Replay{bag: b, options: o}
	r.useNav2Topics()
	if err := r.connect(); err != nil {
		return nil, err
	}
	if err := r.scheduleGoals(); err != nil {
		return nil, err
	}
	work := int(math.Ceil(min(o.Settings.MaxPlanningTime*workPerSecond, 1e18)))
	var err error
	r.bridge, err = bridge.New(r.options.Settings, bridge.Options{Name: o.Names.Name(), MaxWork: work})
	return r, err
}

// Notes says, for a person, which of the bag's topics stand in for the node's own.
func (r *Replay) Notes() []string { return r.notes }

// addGoal adds a goal to those of the bag.
func (r *Replay) addGoal(at time.Time, frame string, pose msg.Pose) {
	goal := msg.PoseStamped{Header: msg.Header{Stamp: msg.TimeOf(at), FrameID: frame}, Pose: pose}
	r.goals = append(r.goals, timedFrame{at, bridge.Frame{Input: bridge.InputGoal, Data: goal.Encode(nil)}})
}

func (r *Replay) scheduleGoals() error {
	if len(r.options.Goals) == 0 {
		return nil
	}
	frame, err := r.firstMapFrame()
	start, _ := r.bag.Span()
	for _, g := range r.options.Goals {
		r.addGoal(start.Add(g.After), frame, bridge.PoseMessage(g.Pose))
	}
	slices.SortStableFunc(r.goals, func(a, b timedFrame) int { return a.at.Compare(b.at) })
	return err
}

func (r *Replay) firstMapFrame() (string, error) {
	const fallback = "map"
	for m, err := range r.bag.Messages(func(c *bag.Connection) bool { return r.feeds(c, bridge.InputMap) }) {
		var grid msg.OccupancyGrid
		if err != nil || m.Decode(&grid) == nil {
			return cmp.Or(tf.FrameName(grid.Header.FrameID), fallback), err
		}
	}
	return fallback, nil
}

// Run plays the bag to its end, or to the last added goal, and calls emit for each status. Call it once.
func (r *Replay) Run(ctx context.Context, emit func(*Event) error) error {
	start, end := r.bag.Span()
	r.now = start
	for _, warning := range r.ignored {
		r.warn(warning)
	}
	for m, err := range prefetched(r.bag.Messages(func(c *bag.Connection) bool { return r.inputs[c] != nil })) {
		if err != nil {
			return err
		}
		if err := r.deliverGoals(ctx, m.Time, emit); err != nil {
			return err
		}
		for _, frame := range r.inputs[m.Connection] {
			frame.Data = m.Data
			if err := r.deliver(ctx, timedFrame{m.Time, frame}, emit); err != nil {
				return err
			}
		}
	}
	if n := len(r.goals); n > 0 && r.goals[n-1].at.After(end) {
		r.warn(fmt.Sprintf("a goal comes after the bag's end at %.3f s, where the robot's pose may be stale", end.Sub(start).Seconds()))
		end = r.goals[n-1].at
	}
	if err := r.deliverGoals(ctx, end.Add(1), emit); err != nil {
		return err
	}
	return r.stepUntil(ctx, end.Add(1), emit)
}

// deliverGoals delivers the added goals that come before a time. They follow the bag's messages of their own instant.
func (r *Replay) deliverGoals(ctx context.Context, before time.Time, emit func(*Event) error) error {
	for ; len(r.goals) > 0 && r.goals[0].at.Before(before); r.goals = r.goals[1:] {
		if err := r.deliver(ctx, r.goals[0], emit); err != nil {
			return err
		}
	}
	return nil
}

// deliver brings the bridge to a frame's time and hands it over. The messages of one instant are all received
// before the next step, except that each goal and cancel gets its answer.
func (r *Replay) deliver(ctx context.Context, f timedFrame, emit func(*Event) error) error {
	command := f.Input.IsGoal() || f.Input.IsCancel()
	until := f.at
	if command && r.commandWaits && f.at.Equal(r.now) {
		until = until.Add(1)
	}
	if err := r.stepUntil(ctx, until, emit); err != nil {
		return err
	}
	r.now, r.commandWaits = f.at, r.commandWaits || command
	r.bridge.Receive(r.now, f.Frame)
	return nil
}

// stepUntil takes the steps that are due before a time.
func (r *Replay) stepUntil(ctx context.Context, until time.Time, emit func(*Event) error) error {
	for range maxIdleSteps {
		at, due := r.bridge.NextStep()
		if at.Before(r.now) {
			at = r.now
		}
		if !due || !at.Before(until) {
			return ctx.Err()
		}
		r.now, r.commandWaits = at, false
		out := r.bridge.Step(ctx, at)
		if err := ctx.Err(); err != nil {
			return err
		}
		if out.CostmapChanged {
			r.costs = nil
		}
		for _, line := range out.Logs {
			if out.Status == nil || line.Text != out.Status.Message {
				r.log(line)
			}
		}
		if out.Status != nil {
			if err := emit(&Event{Time: at, Status: out.Status, Plan: out.Plan, Cells: slices.Clone(out.Cells), Trip: r.bridge.Trip()}); err != nil {
				return err
			}
		}
	}
	r.warn(fmt.Sprintf("no input for %d steps; skipping %.3f s", maxIdleSteps, until.Sub(r.now).Seconds()))
	return nil
}

// Costs returns the costs that the node would now publish, with its one-way zones, or nil before the first map. They never change afterwards.
func (r *Replay) Costs() (*costmap.Costmap, error) {
	if r.costs != nil {
		return r.costs, nil
	}
	published := r.bridge.Costmap(r.now)
	if published == nil {
		return nil, nil
	}
	grid, err := bridge.GridOf(published)
	if err != nil {
		return nil, err
	}
	options := costmap.DefaultOptions()
	options.MapIsCostmap, options.RobotRadius, options.FootprintPadding, options.InflationRadius = true, 0, 0, 0
	options.InflateUnknownAreas = false
	for _, zone := range r.bridge.Zones() {
		if zone.OneWay {
			zone.KeepOut, zone.Cost = false, costmap.Free // the grid has those already
			options.Site.Zones = append(options.Site.Zones, zone)
		}
	}
	r.costs, err = costmap.Adopt(grid, options)
	return r.costs, err
}

func (r *Replay) warn(text string) { r.log(bridge.Log{Level: slog.LevelWarn, Text: text}) }

func (r *Replay) log(line bridge.Log) {
	if r.options.Log != nil {
		r.options.Log(r.now, line)
	}
}
