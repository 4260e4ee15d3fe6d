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
	p.wayOut = nil
	if _, fault := p.verify(poses, 0); fault != nil {
		return fault.err
	}
	return nil
}

// fault says why poses fail the check.
type fault struct {
	err    error
	at     costmap.Point // in cell units
	ofBody bool          // the line is safe, but the polygon would hit
}

// verify checks the very poses that would be published, which begin with p.wayOut, and measures them.
// floor is the least clearance allowed after the way out, in cells.
func (p *Planner) verify(poses []costmap.Pose, floor float64) (Path, *fault) {
	escaped := max(0, len(p.wayOut)-1)
	path, length := Path{Poses: poses}, 0.0
	p.checked = p.checked[:0]
	for i, pose := range poses {
		p.checked = append(p.checked, p.frame.ToGrid(pose.Point()))
		if i > 0 {
			length += p.checked[i-1].Distance(p.checked[i])
		}
		if i == escaped {
			path.EscapeLength = p.inMetres(length)
		}
	}
	report := p.checker.Inspect(p.checked[escaped:])
	switch {
	case report.Blocked:
		at := costmap.Middle(report.At)
		return Path{}, &fault{err: fail(ErrNoPath, "the path at %v is %s", p.frame.ToWorld(at), p.describe(report.At)), at: at}
	case report.Clearance < floor-10*border:
		return Path{}, &fault{err: fail(ErrNoPath, "the path comes within %.2f m of an obstacle", p.inMetres(report.Clearance)), at: p.checked[escaped+report.Tightest]}
	}
	if escaped == 0 {
		path.basis.tightest = report.Tightest
	}
	for i := range escaped {
		report.Clearance = p.costs.Clearance(p.checked[i], p.checked[i+1], report.Clearance)
	}
	path.Length, path.MinClearance = p.inMetres(length), p.inMetres(report.Clearance)
	if fault := p.sweep(poses[escaped:], p.checked[escaped:]); fault != nil {
		return Path{}, fault
	}
	return path, nil
}

// sweep drives a polygon body along poses, whose positions in cell units are given too. It drives
// straight to each pose, and turns there to that pose's heading.
func (p *Planner) sweep(poses []costmap.Pose, points []costmap.Point) *fault {
	if p.body == nil {
		return nil
	}
	origin := p.costs.Geometry().Origin.Yaw
	at := costmap.Pose{X: points[0].X, Y: points[0].Y, Yaw: poses[0].Yaw - origin}
	for i, point := range points {
		for _, yaw := range [2]float64{at.Yaw, poses[i].Yaw - origin} {
			next := costmap.Pose{X: point.X, Y: point.Y, Yaw: yaw}
			if obstacle, hits := p.body.Sweep(at, next); hits {
				err := fail(ErrNoPath, "the robot's body would hit the obstacle at %v when it is at %v", p.costs.Geometry().Centre(obstacle), poses[i].Point())
				return &fault{err: err, at: point, ofBody: true}
			}
			at = next
		}
	}
	return nil
}
