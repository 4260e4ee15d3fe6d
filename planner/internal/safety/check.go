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
	At costmap.Cell

	// Without a fault: the least gap from the body to an obstacle's whole square, and the least distance
	// from the base to a lethal cell's centre, which is capped at the reach of inflation.
	BodyClearance, BaseClearance float64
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
	motion := r.AppendMotion(r.scratch.motion[:0], start, poses)
	r.scratch.motion = motion
	verdict := Verdict{BaseClearance: float64(r.Costs.Reach())}
	for from := 0; from < len(poses); {
		before, to := start, from
		if from > 0 {
			before, to = poses[from-1], StraightRun(poses, from-1)
		}
		trace := r.Walk(before.Point(), poses[to].Point())
		if trace.Blocked {
			return Verdict{Fault: BaseBlocked, At: trace.At}
		}
		// This figure is only reported, so it may go by the costs.
		if r.Costs.ClearanceAtLeast(trace.Peak)-math.Sqrt2/2 < verdict.BaseClearance {
			verdict.BaseClearance = r.Costs.Clearance(before.Point(), poses[to].Point(), verdict.BaseClearance)
		}
		from = to + 1
	}

	limit := max(clearanceCap/r.Costs.Geometry().Resolution, r.Margin)
	whole := measurement{Nearest: Nearest{Gap: limit}, half: 0.5, kind: anyKind, outlineOnly: r.Shape.holdsBase && !r.Start.Tight}
	r.measure(&whole, motion)
	verdict.BodyClearance = positive(whole.Gap)
	if whole.Gap < r.least {
		if hit, ok := r.Sweep(motion); !ok {
			return Verdict{Fault: BodyTooClose, At: hit.Cell}
		}
	}
	return verdict
}

// AppendMotion appends the poses between which the body moves evenly as it follows a path. Each turn is the short way.
func (r *Rule) AppendMotion(motion []curves.Pose, start curves.Pose, poses []curves.Pose) []curves.Pose {
	motion = append(motion, start)
	if r.Shape.Round() {
		return append(motion, poses...)
	}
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
