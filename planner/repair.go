package planner

import (
	"context"
	"errors"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/hybrid"
)

// repair mends a path whose line is safe but on which the polygon body would hit. It replaces the stretch
// around each hit by the heading search or, if one cannot be mended, the whole path.
func (p *Planner) repair(ctx context.Context, request Request, hit *fault) (path Path, whole bool, err error) {
	const mostAtOnePlace = 3
	floor := p.floorBetween(request.Start, request.Goal)
	for tries, remaining := 0, len(hit.poses); tries < mostAtOnePlace && hit.ofBody; tries++ {
		poses := hit.poses
		if len(poses)-hit.index < remaining {
			tries, remaining = 0, len(poses)-hit.index
		}
		first, last := p.stretchAround(hit, float64(1+tries)*2*p.body.Reach())
		from, end := request.Start, poses[last]
		if first > 0 {
			from = costmap.Pose{X: poses[first].X, Y: poses[first].Y, Yaw: poses[first-1].Yaw}
		}
		var driven hybrid.Path
		if last == len(poses)-1 {
			driven, end, err = p.driveToGoal(ctx, request, from, floor, true)
		} else {
			driven, err = p.drive(ctx, from, []hybrid.Goal{{Pose: p.gridPose(end)}}, floor, true)
		}
		if isShut(err) || errors.Is(err, errNoRoom) {
			break
		} else if err != nil {
			return Path{}, false, whyNotSearched(request, err)
		}
		if path, hit = p.verifyDriven(request.Start, 0, func(spacing float64) []costmap.Pose {
			return append(p.appendDriven(slices.Clone(poses[:first]), driven, spacing, from, end), poses[last+1:]...)
		}); hit == nil {
			return path, false, nil
		}
	}
	path, err = p.driveWhole(ctx, request)
	return path, true, err
}

// stretchAround returns poses some way before and after a hit, at which the body fits.
func (p *Planner) stretchAround(hit *fault, cells float64) (first, last int) {
	poses, place := hit.poses, hit.poses[hit.index].Point()
	unfit := func(i int) bool {
		if !p.headingSearch().Fits(p.gridPose(poses[i])) {
			place = poses[i].Point()
		}
		return p.inCells(poses[i].Point().Distance(place)) < cells
	}
	for first = hit.index; first > 0 && unfit(first); {
		first--
	}
	for last, place = hit.index, poses[hit.index].Point(); last < len(poses)-1 && unfit(last); {
		last++
	}
	return first, last
}
