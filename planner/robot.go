package planner

import (
	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/drive"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/smooth"
)

// robot is the planner's body and drive on one map, in cell units. It lasts as long as the map's geometry.
type robot struct {
	rule     safety.Rule // with no allowances
	body     *body.Body
	vehicle  hybrid.Vehicle
	drive    drive.Drive
	smoother *smooth.Smoother
	spacing  float64 // between poses
	// headingFree is set for a disc that turns on the spot. Its heading never bears on where it can go,
	// so a route for its core is a way for the robot.
	headingFree bool
}

func newRobot(costs *costmap.Costmap, model *search.Model, shape costmap.Body, o Options, s scale) *robot {
	const finestSpacing = 0.02 // bounds the number of poses on a coarse map
	r := &robot{rule: safety.NewRule(costs, model, shape, o.MotionModel == MotionGrid), smoother: smooth.New(model), spacing: 1}
	r.body, r.headingFree = body.New(&r.rule, !o.MotionModel.isCar()), !o.MotionModel.isCar() && r.rule.Shape.Round()
	if o.PoseSpacing > 0 {
		r.spacing = max(finestSpacing, s.inCells(o.PoseSpacing))
	}
	r.vehicle = hybrid.Vehicle{ReversePenalty: o.ReversePenalty, ChangePenalty: s.inCells(o.changePenalty(shape)), ShortestLeg: 0.5}
	if o.MotionModel == MotionOmni {
		r.vehicle = hybrid.Vehicle{Omni: true, Reverses: true, ReversePenalty: 1, PivotPenalty: r.rule.Shape.Reach / 2}
		r.drive = drive.NewOmni(r.body, r.vehicle, r.spacing, r.smoother)
		return r
	}
	if o.MotionModel.isCar() {
		r.vehicle.Radius, r.vehicle.Reverses = s.inCells(o.MinimumTurningRadius)*drive.RadiusMargin, o.MotionModel == MotionReedsShepp
		r.vehicle.ShortestLeg = max(r.vehicle.ShortestLeg, s.inCells(shortestLegShare*o.size(shape)))
		r.drive = drive.NewCar(r.body, r.vehicle, r.spacing, s.inCells(o.mostReverse(shape)), r.smoother)
		return r
	}
	r.vehicle.PivotPenalty, r.vehicle.Reverses = r.rule.Shape.Reach/2, o.reversing() != ReversingNever
	if o.reversing() == ReversingNeeded {
		r.vehicle.ReversesOnlyWhenTight, r.vehicle.TurningGap = true, min(3*r.rule.Margin, r.body.Roomy())+1
		r.vehicle.ReversePenalty = max(o.ReversePenalty, neededReversePenalty)
	}
	r.drive = drive.NewDifferential(r.body, r.vehicle, r.spacing, r.smoother)
	return r
}

// shortestLegShare is the least that a car drives between two cusps, as a share of its size.
const shortestLegShare = 0.05

// neededReversePenalty is the least ReversePenalty under ReversingNeeded. It keeps the way back short.
const neededReversePenalty = 3.0
