package planner

import (
	"gridstar/costmap"
)

// Check returns nil if a path is safe on the costmap as it is now, or else ErrNoPath with the place.
// A path that begins with an escape is not.
func (p *Planner) Check(poses []costmap.Pose) error {
	if len(poses) == 0 {
		return nil
	}
	p.catchUp()
	p.forgetStart()
	if _, fault := p.verify(poses[0], poses, 0); fault != nil {
		return fault.err
	}
	return nil
}

// fault says why poses fail the check.
type fault struct {
	err error
	at  costmap.Point // in cell units
	// These are set if the line is safe, but the polygon would hit on its way to one of the poses.
	ofBody bool
	poses  []costmap.Pose
	index  int
}

// verify checks the very poses that would be published for a robot at start, and measures them.
// floor is the least clearance allowed after any escape, in cells.
func (p *Planner) verify(start costmap.Pose, poses []costmap.Pose, floor float64) (Path, *fault) {
	p.checked = p.checked[:0]
	for _, pose := range poses {
		p.checked = append(p.checked, p.frame.ToGrid(pose.Point()))
	}
	floor -= 10 * border
	escaped := p.escaped(floor)
	report := p.checker.Inspect(p.checked[escaped:])
	switch {
	case report.Blocked:
		at := costmap.Middle(report.At)
		return Path{}, &fault{err: fail(ErrNoPath, "the path at %v is %s", p.frame.ToWorld(at), p.describe(report.At)), at: at}
	case report.Clearance < floor:
		return Path{}, &fault{err: fail(ErrNoPath, "the path comes within %s of an obstacle", p.distanceText(p.inMetres(report.Clearance))), at: p.checked[escaped+report.Tightest]}
	}
	if fault := p.sweep(start, poses); fault != nil {
		return Path{}, fault
	}
	path := Path{Poses: poses, Length: p.inMetres(length(p.checked)), EscapeLength: p.inMetres(length(p.checked[:escaped+1]))}
	if path.basis.heading = start.Yaw; escaped == 0 {
		path.basis.tightest = report.Tightest
	}
	for i := range escaped {
		report.Clearance = p.costs.Clearance(p.checked[i], p.checked[i+1], report.Clearance)
	}
	path.MinClearance = p.inMetres(report.Clearance)
	return path, nil
}

func length(points []costmap.Point) float64 {
	sum := 0.0
	for i := 1; i < len(points); i++ {
		sum += points[i-1].Distance(points[i])
	}
	return sum
}

// escaped returns the point of p.checked up to which it needs, and keeps, the rules of an escape.
func (p *Planner) escaped(floor float64) (last int) {
	if p.escape == nil {
		return 0
	}
	for i := 1; i < len(p.checked) && p.checked[i-1].Distance(p.escape.Start) <= p.escape.Limit; i++ {
		step := p.checked[i-1 : i+1]
		if report := p.checker.Inspect(step); report.Blocked || report.Clearance < floor {
			if !p.escape.Allows(step) {
				break
			}
			last = i
		}
	}
	return last
}

// sweep drives a polygon body from the start along poses. A car turns as it goes. Any other robot drives
// straight to each pose, and turns there to that pose's heading.
func (p *Planner) sweep(start costmap.Pose, poses []costmap.Pose) *fault {
	if p.body == nil {
		return nil
	}
	at := p.gridPose(start)
	for i, pose := range poses {
		next := p.gridPose(pose)
		stops := []costmap.Pose{{X: next.X, Y: next.Y, Yaw: at.Yaw}, next}
		if p.options.isCar() {
			stops = stops[1:]
		}
		for _, stop := range stops {
			if obstacle, hits := p.body.Sweep(at, stop); hits {
				err := fail(ErrNoPath, "the robot's body would hit the obstacle at %v when it is at %v", p.costs.Geometry().Centre(obstacle), pose.Point())
				return &fault{err: err, at: next.Point(), ofBody: true, poses: poses, index: i}
			}
			at = stop
		}
	}
	return nil
}
