package replay

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

const (
	// clearanceReach is the distance, in metres, beyond which a path counts as clear.
	clearanceReach = 1.0
	// recorderLag is how long before the first goal another planner's path may be recorded and still answer it.
	recorderLag = time.Second
	// rounding is the difference, in metres, that is none.
	rounding = 1e-9
)

// Tolerances say how far a replay may differ from its baseline.
type Tolerances struct {
	Deviation float64       // metres that either path may stray from the other
	Length    float64       // the share of the expected length by which it may differ
	Clearance float64       // metres of clearance that may be lost
	Status    time.Duration // a status that lasts less is ignored, unless it is a goal's last
}

// Verdict is the comparison for one goal.
type Verdict struct {
	Goal        int      // from 1
	Differences []string // for a person; none if the goal passes
	// Got and Want are the two paths that lie farthest apart, and GotAt and WantAt where each strays most.
	// Either path may be missing.
	Got, Want     []costmap.Pose
	GotAt, WantAt costmap.Point
}

// Comparison holds a replay to a baseline as it runs.
type Comparison struct {
	replay     *Replay
	tolerances Tolerances
	own        bool          // the baseline has gridstar's statuses
	paths      []timedPath   // the baseline's that are still to be compared
	statuses   []timedStatus // likewise
	offset     int           // from the replay's goal numbers to the baseline's
	verdicts   []Verdict
	goal       *goalComparison // nil before the first
}

// goalComparison is the state of the current goal.
type goalComparison struct {
	Verdict
	statuses  []timedStatus
	latest    *timedPath       // the replay's, which awaits its comparison
	costs     *costmap.Costmap // as they were for latest
	expected  *timedPath       // the baseline's that was taken last
	pairs     int
	deviation float64 // of Got and Want
	faults    [measures]fault
}

// What is measured on a pair of paths.
const (
	measureFrame = iota
	measureDeviation
	measureLength
	measureClearance
	measures
)

// fault is the worst of the pairs that fail one measure.
type fault struct {
	pairs  int
	excess float64
	text   string
}

// Compare starts a comparison. Give it each event while that is being emitted.
func (r *Replay) Compare(b *Baseline, t Tolerances) *Comparison {
	return &Comparison{replay: r, tolerances: t, own: len(b.statuses) > 0, paths: b.paths, statuses: b.statuses}
}

// Add takes the replay's next event.
func (c *Comparison) Add(e *Event) (err error) {
	status := statusOf(e)
	if status.goal == 0 {
		return nil
	}
	if c.goal == nil {
		c.align(status)
	} else if c.goal.Goal != status.goal {
		c.closeGoal(e.Time)
	}
	if c.goal == nil {
		c.goal = &goalComparison{Verdict: Verdict{Goal: status.goal}}
	}
	g := c.goal
	g.statuses = append(g.statuses, status)
	if e.Plan != nil && len(e.Plan.Poses) > 0 {
		if g.latest != nil {
			c.compareLatest(g.latest.at.Add(e.Time.Sub(g.latest.at)/2 + 1))
		}
		g.latest = new(pathOf(e.Time, e.Plan))
		g.costs, err = c.replay.Costs()
	}
	return err
}

// align drops what the baseline says of goals before the replay's first, as a recording that began in mid-run does.
func (c *Comparison) align(first timedStatus) {
	// Such a recording opens with a latched status, of a goal that was sent before the bag began.
	start, _ := c.replay.bag.Span()
	if i := slices.IndexFunc(c.statuses, func(s timedStatus) bool { return s.identity == first.identity }); i >= 0 {
		opening, same := c.statuses[0], c.statuses[i]
		latched := opening.goal == same.goal-1 && opening.goal > 0 && opening.sent.Before(start)
		if latched || opening.goal == same.goal {
			c.offset = same.goal - first.goal
		}
	}
	c.paths = slices.DeleteFunc(slices.Clone(c.paths), func(p timedPath) bool {
		return (c.own && p.goal <= c.offset) || (!c.own && p.at.Before(first.at.Add(-recorderLag)))
	})
}

// nextExpected returns the baseline's next path if it may answer the current goal.
func (c *Comparison) nextExpected() *timedPath {
	if len(c.paths) == 0 || c.paths[0].goal > c.goal.Goal+c.offset {
		return nil
	}
	return &c.paths[0]
}

// compareLatest compares the replay's latest path with the baseline's paths before a time. If there is none, and
// the baseline should have had one, it takes the nearest in time.
func (c *Comparison) compareLatest(before time.Time) {
	g := c.goal
	pairs := g.pairs
	for p := c.nextExpected(); p != nil && p.at.Before(before); p = c.nextExpected() {
		g.expected, c.paths = p, c.paths[1:]
		if g.latest != nil {
			c.measure(*g.latest, *p)
		}
	}
	if !c.own || g.latest == nil || g.pairs > pairs {
		return
	}
	nearest := g.expected
	if p := c.nextExpected(); p != nil && (nearest == nil || p.at.Sub(g.latest.at) < g.latest.at.Sub(nearest.at)) {
		nearest = p
	}
	if nearest != nil {
		c.measure(*g.latest, *nearest)
	}
}

func (c *Comparison) measure(got, want timedPath) {
	g, t := c.goal, c.tolerances
	g.pairs++
	start, _ := c.replay.bag.Span()
	fail := func(measure int, excess float64, format string, values ...any) {
		if excess <= rounding {
			return
		}
		f := &g.faults[measure]
		if f.pairs++; excess > f.excess {
			f.excess, f.text = excess, fmt.Sprintf("at %.3f s, ", got.at.Sub(start).Seconds())+fmt.Sprintf(format, values...)
		}
	}
	if want.frame != "" && want.frame != got.frame {
		fail(measureFrame, 1, "the path's frame is %q, expected %q", got.frame, want.frame)
		return
	}
	// The robot has driven a part of the older path.
	if got.at.Before(want.at) {
		got.points = got.points.from(want.points[0])
	} else if want.at.Before(got.at) {
		want.points = want.points.from(got.points[0])
	}
	deviation, gotAt := got.points.farthest(want.points)
	back, wantAt := want.points.farthest(got.points)
	where := gotAt
	if back > deviation {
		deviation, where = back, wantAt
	}
	if g.Got == nil || deviation > g.deviation {
		g.Got, g.Want, g.GotAt, g.WantAt, g.deviation = got.points.poses(), want.points.poses(), gotAt, wantAt, deviation
	}
	if slices.Equal(got.points, want.points) {
		return
	}
	fail(measureDeviation, deviation-t.Deviation, "the deviation is %.3f m near %v, and %v m is allowed", deviation, where, t.Deviation)
	length, wantLength := got.points.length(), want.points.length()
	// Two planners may end a cell apart, which is a large share of a short path.
	allowed := max(t.Length*wantLength, min(t.Deviation, g.costs.Geometry().Resolution))
	fail(measureLength, math.Abs(length-wantLength)-allowed, "the length is %.3f m, expected %.3f m within %.3f m", length, wantLength, allowed)
	clearance, wantClearance := got.points.clearance(g.costs, clearanceReach), want.points.clearance(g.costs, clearanceReach)
	fail(measureClearance, wantClearance-clearance-t.Clearance, "the clearance is %.3f m, expected %.3f m less at most %v m", clearance, wantClearance, t.Clearance)
}

// never is later than any bag's time.
var never = time.Unix(1<<40, 0)

// closeGoal gives the verdict on the current goal, which the next replaces at a time.
func (c *Comparison) closeGoal(replaced time.Time) {
	g := c.goal
	got := outcomes(g.statuses, c.tolerances.Status)
	if c.own {
		c.compareLatest(never)
		if want := outcomes(c.takeStatuses(g.Goal), c.tolerances.Status); !slices.Equal(got, want) {
			g.Differences = append(g.Differences, fmt.Sprintf("the status is %s, expected %s", listStatuses(got), listStatuses(want)))
		} else if g.latest != nil && g.pairs == 0 && slices.Contains(want, planner.StatusOK) {
			g.Differences = append(g.Differences, "the status is ok as expected, but the baseline lacks the path")
		}
	} else if c.compareLatest(replaced); g.latest == nil && g.expected != nil {
		g.Differences = append(g.Differences, fmt.Sprintf("the status is %s, expected a path", listStatuses(got)))
	} else if g.latest != nil && g.expected == nil {
		g.Differences = append(g.Differences, "the status is ok, expected no path")
	}
	for _, f := range g.faults {
		if f.pairs > 0 {
			g.Differences = append(g.Differences, fmt.Sprintf("%s (the worst of %d in %d)", f.text, f.pairs, g.pairs))
		}
	}
	if g.Got == nil && g.latest != nil {
		g.Got = g.latest.points.poses()
	}
	if g.Want == nil && g.expected != nil {
		g.Want, g.WantAt = g.expected.points.poses(), g.expected.points[len(g.expected.points)/2]
	}
	c.verdicts, c.goal = append(c.verdicts, g.Verdict), nil
}

// takeStatuses removes the baseline's statuses up to a goal's last, and returns that goal's.
func (c *Comparison) takeStatuses(goal int) (taken []timedStatus) {
	for ; len(c.statuses) > 0 && c.statuses[0].goal <= goal+c.offset; c.statuses = c.statuses[1:] {
		if c.statuses[0].goal == goal+c.offset {
			taken = append(taken, c.statuses[0])
		}
	}
	return taken
}

// Finish returns a verdict for each goal of the replay or the baseline.
func (c *Comparison) Finish() []Verdict {
	if c.goal != nil {
		c.closeGoal(never)
	}
	for len(c.statuses) > 0 {
		c.goal = &goalComparison{Verdict: Verdict{Goal: c.statuses[0].goal - c.offset}}
		c.closeGoal(never)
	}
	return c.verdicts
}

func listStatuses(statuses []planner.Status) string {
	const most = 8
	if len(statuses) == 0 {
		return "absent (no such goal)"
	}
	text := string(statuses[0])
	for _, s := range statuses[1:min(len(statuses), most)] {
		text += " then " + string(s)
	}
	if len(statuses) > most {
		text += fmt.Sprintf(" and %d more", len(statuses)-most)
	}
	return printable(text)
}
