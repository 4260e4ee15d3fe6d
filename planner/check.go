package planner

import (
	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
)

// Check returns nil if a path keeps the safety rule on the costmap as it is now, or else ErrNoPath with the place.
// Its first and last pose may be as tight as any start and goal, but a path that begins with an escape is not safe.
// [Tracker.Check] is for the planner's own paths, since it knows how tight their true ends were.
func (p *Planner) Check(poses []costmap.Pose) error {
	if len(poses) == 0 {
		return nil
	}
	p.catchUp()
	grid, err := p.scale.pathToGrid(poses)
	if err != nil {
		return err
	}
	rule := p.robot.rule
	first, last := grid[0], grid[len(grid)-1]
	if rule.SolidGap(first, false).Gap > 0 && p.costs.OwnCost(first.Point().Floor()) != costmap.Inscribed {
		rule.Start = rule.Allow(safety.Allowance{End: first, Floor: true})
	}
	if rule.SolidGap(last, false).Gap > 0 {
		rule.Goal = rule.Allow(safety.Allowance{End: last})
	}
	_, err = check(&rule, &p.scale, first, grid)
	return err
}

// unsafeError is ErrNoPath for poses that fail the check.
type unsafeError struct {
	error
	at costmap.Cell
}

func (u *unsafeError) Unwrap() error { return u.error }

// check is the last stage, and no path leaves without it. It holds the motion of a robot that begins at start and
// follows poses to the rule, and returns a path with its figures but no poses.
func check(rule *safety.Rule, s *scale, start curves.Pose, poses []curves.Pose) (Path, error) {
	verdict := rule.Check(start, poses)
	switch verdict.Fault {
	case safety.BaseBlocked:
		if verdict.Against != nil {
			return Path{}, &unsafeError{fail(ErrNoPath, "the path at %v goes against %s", s.geometry.Centre(verdict.At), verdict.Against.Name), verdict.At}
		}
		return Path{}, &unsafeError{fail(ErrNoPath, "the path at %v is %s", s.geometry.Centre(verdict.At), describe(rule.Costs, verdict.At)), verdict.At}
	case safety.BodyTooClose:
		name, _ := nameOf(rule.Costs, verdict.At)
		return Path{}, &unsafeError{fail(ErrNoPath, "the path brings the robot's body too close to %s at %v", name, s.geometry.Centre(verdict.At)), verdict.At}
	}
	return Path{Length: s.inMetres(verdict.Length), MinClearance: s.inMetres(verdict.BaseClearance), BodyClearance: s.inMetres(verdict.BodyClearance)}, nil
}

// escapeLength returns how far a checked path needs the allowance of its start.
func escapeLength(rule *safety.Rule, poses []curves.Pose) float64 {
	plain, last := *rule, 0
	plain.Start = safety.Allowance{}
	for i := 1; i < len(poses) && poses[i-1].Point().Distance(rule.Start.End.Point()) <= rule.Start.Radius; i++ {
		if plain.Check(poses[i-1], poses[i:i+1]).Fault != safety.None {
			last = i
		}
	}
	return costmap.Length(poses[:last+1])
}

// lengthInKeepOut returns how far the base drives inside keep-outs on its way out of one.
func lengthInKeepOut(rule *safety.Rule, poses []curves.Pose) (inside float64) {
	for i := 1; i < len(poses) && rule.Start.InKeepOut; i++ {
		a, b := poses[i-1].Point(), poses[i].Point()
		if _, ok := rule.Costs.KeepOutAt(a.Lerp(b, 0.5).Floor()); ok {
			inside += a.Distance(b)
		}
	}
	return inside
}
