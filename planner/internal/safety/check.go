package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// clearanceCap is how far, in metres, the body's clearance is measured if the margin is less.
const clearanceCap = 0.3

// Verdict is what the check finds.
type Verdict struct {
	Fault Fault
	// At is the cell that the base may not enter, or the obstacle that the body comes too near.
	At      costmap.Cell
	Against *costmap.Lane // the one-way zone that blocks the base, if one does

	// Without a fault: the least gap from the body to an obstacle's whole square, and the least distance
	// from the base to a lethal cell's centre, which is capped at the reach of inflation.
	BodyClearance, BaseClearance float64
	Length                       float64 // of the poses
}

// Fault is the way in which a path breaks the rule.
type Fault uint8

// The faults.
const (
	None Fault = iota
	BaseBlocked
	BodyTooClose
)

// Check judges a robot that begins at start and follows poses.
func (r *Rule) Check(start curves.Pose, poses []curves.Pose) Verdict {
	var verdict Verdict
	corners, peaks := r.scratch.motion[:0], r.scratch.peaks[:0] // of the straight runs
	corners = append(corners, start)
	dearest := 0
	for from := 0; from < len(poses); {
		before, to := start, from
		if from > 0 {
			before, to = poses[from-1], straightRun(poses, from-1)
			verdict.Length += before.Point().Distance(poses[to].Point())
		}
		trace := r.Walk(before.Point(), poses[to].Point())
		if trace.Blocked {
			return Verdict{Fault: BaseBlocked, At: trace.At, Against: trace.Against}
		}
		corners, peaks, from = append(corners, poses[to]), append(peaks, trace.Peak), to+1
		if trace.Peak > peaks[dearest] {
			dearest = len(peaks) - 1
		}
	}
	// The dearest run is probably the tightest. Measuring it first leaves less to look at along the rest.
	verdict.BaseClearance = r.baseClearance(corners[dearest:], peaks[dearest:dearest+1], float64(r.Costs.Reach()))
	verdict.BaseClearance = r.baseClearance(corners, peaks, verdict.BaseClearance)

	limit := max(clearanceCap/r.Costs.Geometry().Resolution, r.Margin)
	whole := measurement{Nearest: Nearest{Gap: limit}, half: 0.5, kind: anyKind, outlineOnly: r.Shape.holdsBase && !r.Start.Tight}
	motion := corners // the heading of a disc does not matter
	if r.Shape.Round() {
		r.measure(&whole, corners[dearest:dearest+2])
	} else {
		motion = r.appendMotion(corners[:0], start, poses)
	}
	r.scratch.motion, r.scratch.peaks = motion, peaks
	r.measure(&whole, motion)
	verdict.BodyClearance = positive(whole.Gap)
	if whole.Gap < r.least {
		if hit, ok := r.forgiving().Sweep(motion); !ok {
			return Verdict{Fault: BodyTooClose, At: hit.Cell}
		}
	}
	return verdict
}

// baseClearance returns the distance from straight runs to the nearest lethal cell's centre, up to a limit.
// It is only reported, so it may go by each run's highest cost.
func (r *Rule) baseClearance(corners []curves.Pose, peaks []uint8, limit float64) float64 {
	for i, peak := range peaks {
		if r.Costs.ClearanceAtLeast(peak)-math.Sqrt2/2 < limit {
			limit = r.Costs.Clearance(corners[i].Point(), corners[i+1].Point(), limit)
		}
	}
	return limit
}

// appendMotion appends the poses between which the body moves evenly as it follows a path. Each turn is the short way.
func (r *Rule) appendMotion(motion []curves.Pose, start curves.Pose, poses []curves.Pose) []curves.Pose {
	motion = append(motion, start)
	at := start
	for _, pose := range poses {
		turn := curves.Wrap(pose.Yaw - at.Yaw)
		if r.Pivots && turn != 0 && pose.Point() != at.Point() {
			motion = append(motion, curves.At(pose.Point(), at.Yaw))
		}
		at = curves.At(pose.Point(), at.Yaw+turn)
		motion = append(motion, at)
	}
	return motion
}
