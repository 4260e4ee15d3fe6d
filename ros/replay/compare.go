package replay

import (
	"cmp"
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
	// maxLag is how far, in metres, a live path may start behind the robot, which drives on during the search.
	maxLag = 0.25
	// timerSlack is how late a live node's path may be recorded, by its search and its way to the recorder.
	timerSlack = 250 * time.Millisecond
	// A kept path is shifted to the robot's pose over this many cells, and this many times the shift.
	fadeCells, fadePerShift = 5, 5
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
	live       bool          // it was recorded from a node, whose timer is not the replay's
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
	latest    *replayedPath
	previous  *replayedPath // the one before latest
	expected  *timedPath    // the baseline's that was taken last
	pairs     int
	deviation float64 // of Got and Want
	poseNoise float64 // the farthest, in metres, that the paths of an agreeing pair have started apart
	faults    [measures]fault
}

// replayedPath is a path of the replay, and the costs that it was planned on.
type replayedPath struct {
	timedPath
	costs  *costmap.Costmap
	paired bool
}

// awaits reports whether the path is unpaired, and an expected one is of the same instant.
func (r *replayedPath) awaits(want *timedPath) bool {
	return r != nil && !r.paired && r.at.Equal(want.at)
}

// pair is a path of the replay and one of the baseline. Either may be missing.
type pair struct {
	got  *replayedPath
	want *timedPath
}

// interval returns the time between the paths, which is the longest possible if one is missing.
func (p pair) interval() time.Duration {
	if p.got == nil || p.want == nil {
		return math.MaxInt64
	}
	return p.got.at.Sub(p.want.at).Abs()
}

// measurement is how the paths of a pair differ.
type measurement struct {
	got, want     polyline // as compared; nil if their frames differ
	gotAt, wantAt costmap.Point
	deviation     float64
	poseNoise     float64
	faults        [measures]fault
}

func (m *measurement) agrees() bool { return m.faults == [measures]fault{} }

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
	return &Comparison{replay: r, tolerances: t, own: len(b.statuses) > 0, live: b.live, paths: b.paths, statuses: b.statuses}
}

// Add takes the replay's next event.
func (c *Comparison) Add(e *Event) error {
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
	if e.Plan == nil || len(e.Plan.Poses) == 0 {
		return nil
	}
	costs, err := c.replay.Costs()
	if err != nil {
		return err
	}
	next := &replayedPath{timedPath: pathOf(e.Time, e.Plan), costs: costs}
	c.compareUntil(e.Time, next)
	g.previous, g.latest = g.latest, next
	return nil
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

// compareUntil compares each of the baseline's paths before a time with the replay's latest path or its next, which
// may be nil. If that leaves the latest unpaired, it is compared with a gridstar baseline's path before or after it.
func (c *Comparison) compareUntil(until time.Time, next *replayedPath) {
	g := c.goal
	before, after := pair{g.latest, g.expected}, pair{g.latest, c.nextExpected()}
	for p := c.nextExpected(); p != nil && (p.at.Before(until) || g.latest.awaits(p)); p = c.nextExpected() {
		g.expected = p
		c.paths = c.paths[1:]
		candidates := []pair{{g.latest, p}, {next, p}}
		if c.live && candidates[0].interval() <= timerSlack { // it may have been planned before the latest, and recorded after
			candidates = append(candidates, pair{g.previous, p})
		}
		c.compareNearest(candidates...)
	}
	if c.own && g.latest != nil && !g.latest.paired {
		c.compareNearest(before, after)
	}
}

// compareNearest records the pair that is nearest in time. A live node's timer may fire on the other side of a change
// from the replay's, so if that pair differs, another is taken that agrees and lies within one period.
func (c *Comparison) compareNearest(candidates ...pair) {
	slices.SortStableFunc(candidates, func(a, b pair) int { return cmp.Compare(a.interval(), b.interval()) })
	best := candidates[0]
	if best.got == nil || best.want == nil {
		return
	}
	m := c.measure(best)
	for _, other := range candidates[1:] {
		if m.agrees() || !c.live || !c.withinPeriod(other.interval()) {
			break
		}
		if measured := c.measure(other); measured.agrees() {
			best, m = other, measured
		}
	}
	best.got.paired = true
	c.goal.record(m)
}

func (c *Comparison) withinPeriod(interval time.Duration) bool {
	beyondSlack := (interval - timerSlack).Seconds()
	frequency := c.replay.options.Settings.PlannerFrequency
	return beyondSlack <= 0 || (frequency > 0 && interval < math.MaxInt64 && beyondSlack <= 1/frequency)
}

func (g *goalComparison) record(m measurement) {
	g.pairs++
	if m.agrees() {
		g.poseNoise = m.poseNoise
	}
	for i, f := range m.faults {
		worst := &g.faults[i]
		worst.pairs += f.pairs
		if f.excess > worst.excess {
			worst.excess, worst.text = f.excess, f.text
		}
	}
	if m.got != nil && (g.Got == nil || m.deviation > g.deviation) {
		g.Got, g.Want = m.got.poses(), m.want.poses()
		g.GotAt, g.WantAt = m.gotAt, m.wantAt
		g.deviation = m.deviation
	}
}

// trim returns a pair's paths without what the robot has driven between the one and the other.
func (c *Comparison) trim(p pair) (got, want polyline) {
	got, want = p.got.points, p.want.points
	older, newer := &got, &want
	if p.want.at.Before(p.got.at) {
		older, newer = &want, &got
	}
	if c.live || p.interval() > 0 {
		*older = older.from(*newer)
	}
	if c.live { // the path that was recorded later may be from an earlier pose
		if rest := newer.from(*older); newer.length()-rest.length() <= maxLag {
			*newer = rest
		}
	}
	return got, want
}

func (c *Comparison) measure(p pair) (m measurement) {
	t, costs := c.tolerances, p.got.costs
	start, _ := c.replay.bag.Span()
	fail := func(measure int, excess float64, format string, values ...any) {
		if excess > rounding {
			m.faults[measure] = fault{1, excess, fmt.Sprintf("at %.3f s, ", p.got.at.Sub(start).Seconds()) + fmt.Sprintf(format, values...)}
		}
	}
	if p.want.frame != "" && p.want.frame != p.got.frame {
		fail(measureFrame, 1, "the path's frame is %q, expected %q", p.got.frame, p.want.frame)
		return m
	}
	m.got, m.want = c.trim(p)
	if c.live {
		m.poseNoise = min(max(c.goal.poseNoise, m.got[0].Distance(m.want[0])), t.Deviation)
	}
	var back float64
	m.deviation, m.gotAt = m.got.farthest(m.want)
	back, m.wantAt = m.want.farthest(m.got)
	where := m.gotAt
	if back > m.deviation {
		m.deviation, where = back, m.wantAt
	}
	if slices.Equal(m.got, m.want) {
		return m
	}
	fail(measureDeviation, m.deviation-t.Deviation, "the deviation is %.3f m near %v, and %v m is allowed", m.deviation, where, t.Deviation)

	cell := costs.Geometry().Resolution
	length, wantLength := m.got.length(), m.want.length()
	// Two planners may end a cell apart, which is a large share of a short path.
	allowed := max(t.Length*wantLength, min(t.Deviation, cell)) + m.poseNoise
	fail(measureLength, math.Abs(length-wantLength)-allowed, "the length is %.3f m, expected %.3f m within %.3f m", length, wantLength, allowed)

	// Noise in the pose moves only the head of a path.
	head, tail := m.got.split(fadeCells*cell + fadePerShift*m.poseNoise)
	headClearance, tailClearance := head.clearance(costs, clearanceReach), tail.clearance(costs, clearanceReach)
	if len(tail) == 1 { // the whole path is its head
		tailClearance = clearanceReach
	}
	wantClearance := m.want.clearance(costs, clearanceReach)
	lost := wantClearance - min(headClearance+m.poseNoise, tailClearance)
	fail(measureClearance, lost-t.Clearance, "the clearance is %.3f m, expected %.3f m less at most %v m", min(headClearance, tailClearance), wantClearance, t.Clearance)
	return m
}

// never is later than any bag's time.
var never = time.Unix(1<<40, 0)

// closeGoal gives the verdict on the current goal, which the next replaces at a time.
func (c *Comparison) closeGoal(replaced time.Time) {
	g := c.goal
	got := outcomes(g.statuses, c.tolerances.Status)
	if c.own {
		c.compareUntil(never, nil)
		if want := outcomes(c.takeStatuses(g.Goal), c.tolerances.Status); !slices.Equal(got, want) {
			g.Differences = append(g.Differences, fmt.Sprintf("the status is %s, expected %s", listStatuses(got), listStatuses(want)))
		} else if g.latest != nil && g.pairs == 0 && slices.Contains(want, planner.StatusOK) {
			g.Differences = append(g.Differences, "the status is ok as expected, but the baseline lacks the path")
		}
	} else if c.compareUntil(replaced, nil); g.latest == nil && g.expected != nil {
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
