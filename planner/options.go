package planner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Algorithm names a grid search. All of them find optimal routes.
type Algorithm string

// The algorithms.
const (
	AlgorithmAuto    Algorithm = "auto"    // the fastest for the map
	AlgorithmTiled   Algorithm = "tiled"   // A* over tiles of 16 x 16 cells
	AlgorithmClassic Algorithm = "classic" // A* a cell at a time
	AlgorithmJPS     Algorithm = "jps"     // jump point search, for 8 neighbours and no graded costs
)

// Algorithms lists the valid algorithms.
func Algorithms() []Algorithm {
	return []Algorithm{AlgorithmAuto, AlgorithmTiled, AlgorithmClassic, AlgorithmJPS}
}

// Heuristic names the estimate that guides a search. It changes the work, not the route's cost.
type Heuristic string

// The heuristics.
const (
	HeuristicAuto      Heuristic = "auto" // octile with 8 neighbours, Manhattan with 4
	HeuristicManhattan Heuristic = "manhattan"
	HeuristicOctile    Heuristic = "octile"
	HeuristicChebyshev Heuristic = "chebyshev"
	HeuristicEuclidean Heuristic = "euclidean"
	HeuristicNone      Heuristic = "none"
)

// Heuristics lists the valid heuristics.
func Heuristics() []Heuristic {
	return []Heuristic{HeuristicAuto, HeuristicManhattan, HeuristicOctile, HeuristicChebyshev, HeuristicEuclidean, HeuristicNone}
}

// MotionModel says how a robot can move.
type MotionModel string

// The motion models.
const (
	MotionGrid       MotionModel = "grid"        // it turns on the spot
	MotionDubins     MotionModel = "dubins"      // a car that only goes forward
	MotionReedsShepp MotionModel = "reeds_shepp" // a car that also reverses
	MotionOmni       MotionModel = "omni"        // it also moves sideways, and turns as it goes
)

// MotionModels lists the valid motion models.
func MotionModels() []MotionModel {
	return []MotionModel{MotionGrid, MotionDubins, MotionReedsShepp, MotionOmni}
}

func (m MotionModel) isCar() bool { return m == MotionDubins || m == MotionReedsShepp }

// Reversing says when a robot that turns on the spot may back up.
type Reversing string

// The rules for reversing.
const (
	ReversingNever  Reversing = "never"
	ReversingNeeded Reversing = "needed" // only to leave or enter a place with no room to turn
	ReversingFreely Reversing = "freely" // wherever that is cheaper, at ReversePenalty
)

// Reversings lists the valid rules for reversing.
func Reversings() []Reversing { return []Reversing{ReversingNever, ReversingNeeded, ReversingFreely} }

// AutoLandmarks is the Options.Landmarks that chooses the number by the map.
const AutoLandmarks = -1

// Limits on the options.
const (
	MaxLandmarks             = 16
	MaxMultiplier            = 1e6
	MinPoseSpacing           = 0.001
	MaxPoseSpacing           = 1000.0
	MaxKeepoutEscapeDistance = 20.0
	MaxApproachDistance      = 100.0
	MinTurningRadius         = 0.01
	MaxTurningRadius         = 100.0
	MaxPenalty               = 1000.0
	MostSearchMB             = 2000.0
)

// Options say how to plan.
type Options struct {
	Algorithm    Algorithm
	Connectivity int // 4 or 8 neighbours
	Heuristic    Heuristic
	// CostTravelMultiplier weighs cost against length: a cell of the highest graded cost takes
	// 1 + CostTravelMultiplier times as much to cross as a free one.
	CostTravelMultiplier float64
	AllowUnknown         bool
	UnknownCost          int     // 0 to 252: what an unknown cell counts as, if allowed
	Landmarks            int     // how many Prepare builds, or AutoLandmarks
	MaxSearchMB          float64 // megabytes that a search may take beside the tables that follow the map's size; 0 is no limit

	Smooth                      bool
	PoseSpacing                 float64 // metres between smoothed poses; 0 is one cell
	UseFinalApproachOrientation bool    // the last pose keeps the heading of travel, not the goal's
	ApproachDistance            float64 // the path's last metres run straight along the goal's heading; negative backs in

	Escape                bool    // a start that touches an obstacle gets a way out
	KeepoutEscapeDistance float64 // metres that a robot inside a keep-out may drive to leave it

	MotionModel            MotionModel
	Reversing              Reversing // under MotionGrid; empty is ReversingNever
	MinimumTurningRadius   float64   // metres, at the robot's origin
	ReversePenalty         float64   // reversing costs this many times as much as going forward
	DirectionChangePenalty float64   // metres that a change of direction counts as, or Auto
	MaxReverseDistance     float64   // metres that a car backs up in one path unless it finds no other way, or Auto; 0 is no limit
	OneDirectionAtATime    bool      // a car's path is given only as far as its first cusp
}

// DefaultOptions returns the options of a planner that nobody has configured.
func DefaultOptions() Options {
	return Options{
		Algorithm:              AlgorithmAuto,
		Connectivity:           8,
		Heuristic:              HeuristicAuto,
		CostTravelMultiplier:   2,
		UnknownCost:            int(costmap.MaxGraded),
		Landmarks:              AutoLandmarks,
		MaxSearchMB:            128,
		Smooth:                 true,
		Escape:                 true,
		MotionModel:            MotionGrid,
		Reversing:              ReversingNeeded,
		MinimumTurningRadius:   0.4,
		ReversePenalty:         2,
		DirectionChangePenalty: Auto,
		MaxReverseDistance:     Auto,
	}
}

func (o Options) reversing() Reversing { return cmp.Or(o.Reversing, ReversingNever) }

// Auto is the DirectionChangePenalty and the MaxReverseDistance that scale with the vehicle.
const Auto = -1.0

// size returns the larger of a car's length and its turning radius.
func (o Options) size(body costmap.Body) float64 { return max(body.Length, o.MinimumTurningRadius) }

// changePenalty returns the metres that a change of direction counts as.
func (o Options) changePenalty(body costmap.Body) float64 {
	const least = 0.5
	switch {
	case o.DirectionChangePenalty != Auto:
		return o.DirectionChangePenalty
	case !o.MotionModel.isCar():
		return least
	}
	return max(least, 2*body.Length, 3*o.MinimumTurningRadius)
}

// mostReverse returns how far a car backs up if it has the choice: enough to leave one bay and enter another.
func (o Options) mostReverse(body costmap.Body) float64 {
	if o.MaxReverseDistance == Auto {
		return 3 * o.size(body)
	}
	return cmp.Or(o.MaxReverseDistance, math.Inf(1))
}

// motions is the options that say which paths a robot can drive.
type motions struct {
	model            MotionModel
	reversing        Reversing
	radius, approach float64
}

func (o Options) motions() motions {
	return motions{o.MotionModel, o.reversing(), o.MinimumTurningRadius, o.ApproachDistance}
}

// CostmapOptions returns costmap options as a planner with these options uses them: under AllowUnknown,
// unknown areas are no obstacles. Any other costmap works too, but the planner then needs a second one beside it.
func (o Options) CostmapOptions(costs costmap.Options) costmap.Options {
	costs.InflateUnknownAreas = costs.InflateUnknownAreas && !o.AllowUnknown
	return costs
}

// Validate names the first setting that cannot be used.
func (o Options) Validate() error {
	switch {
	case !slices.Contains(Algorithms(), o.Algorithm):
		return fmt.Errorf("algorithm is %q; give one of %v", o.Algorithm, Algorithms())
	case !slices.Contains(Heuristics(), o.Heuristic):
		return fmt.Errorf("heuristic is %q; give one of %v", o.Heuristic, Heuristics())
	case o.Connectivity != 4 && o.Connectivity != 8:
		return fmt.Errorf("connectivity is %d; give 4 or 8", o.Connectivity)
	case o.Heuristic == HeuristicManhattan && o.Connectivity == 8:
		return errors.New("heuristic manhattan overestimates diagonal steps, so routes would not be optimal; use octile, or connectivity 4")
	case o.Algorithm == AlgorithmJPS && o.Connectivity == 4:
		return errors.New("algorithm jps takes diagonal steps; use connectivity 8, or algorithm auto")
	case math.IsNaN(o.CostTravelMultiplier) || o.CostTravelMultiplier < 0 || o.CostTravelMultiplier > MaxMultiplier:
		return fmt.Errorf("cost_travel_multiplier is %v; give 0 to %.0f", o.CostTravelMultiplier, MaxMultiplier)
	case o.UnknownCost < 0 || o.UnknownCost > int(costmap.MaxGraded):
		return fmt.Errorf("unknown_cost is %d; give 0 to %d", o.UnknownCost, costmap.MaxGraded)
	case o.Landmarks < AutoLandmarks || o.Landmarks > MaxLandmarks:
		return fmt.Errorf("landmarks is %d; give auto, or 0 to %d", o.Landmarks, MaxLandmarks)
	case !(o.MaxSearchMB >= 0 && o.MaxSearchMB <= MostSearchMB):
		return fmt.Errorf("max_search_mb is %v; give up to %v, or 0 for no limit", o.MaxSearchMB, MostSearchMB)
	case !(o.PoseSpacing == 0 || o.PoseSpacing >= MinPoseSpacing && o.PoseSpacing <= MaxPoseSpacing):
		return fmt.Errorf("pose_spacing is %v; give %v to %v metres, or 0 for one cell", o.PoseSpacing, MinPoseSpacing, MaxPoseSpacing)
	case !(o.KeepoutEscapeDistance >= 0 && o.KeepoutEscapeDistance <= MaxKeepoutEscapeDistance):
		return fmt.Errorf("keepout_escape_distance is %v; give 0 to %v metres", o.KeepoutEscapeDistance, MaxKeepoutEscapeDistance)
	case !(math.Abs(o.ApproachDistance) <= MaxApproachDistance):
		return fmt.Errorf("approach_distance is %v; give %v to %v metres", o.ApproachDistance, -MaxApproachDistance, MaxApproachDistance)
	case o.ApproachDistance != 0 && o.UseFinalApproachOrientation:
		return errors.New("approach_distance follows the goal's heading and use_final_approach_orientation ignores it; turn one of them off")
	case o.ApproachDistance < 0 && (o.MotionModel == MotionDubins || o.MotionModel == MotionGrid && o.reversing() == ReversingNever):
		return errors.New("a negative approach_distance backs in, and this robot cannot reverse; see motion_model and reversing")
	case !slices.Contains(MotionModels(), o.MotionModel):
		return fmt.Errorf("motion_model is %q; give one of %v", o.MotionModel, MotionModels())
	case !slices.Contains(Reversings(), o.reversing()):
		return fmt.Errorf("reversing is %q; give one of %v", o.Reversing, Reversings())
	case !(o.MinimumTurningRadius >= MinTurningRadius && o.MinimumTurningRadius <= MaxTurningRadius):
		return fmt.Errorf("minimum_turning_radius is %v; give %v to %v metres", o.MinimumTurningRadius, MinTurningRadius, MaxTurningRadius)
	case !(o.ReversePenalty >= 1 && o.ReversePenalty <= MaxPenalty):
		return fmt.Errorf("reverse_penalty is %v; give 1 to %v", o.ReversePenalty, MaxPenalty)
	case !(o.DirectionChangePenalty >= 0 && o.DirectionChangePenalty <= MaxPenalty) && o.DirectionChangePenalty != Auto:
		return fmt.Errorf("direction_change_penalty is %v; give auto, or 0 to %v metres", o.DirectionChangePenalty, MaxPenalty)
	case !(o.MaxReverseDistance >= 0 && o.MaxReverseDistance <= MaxPenalty) && o.MaxReverseDistance != Auto:
		return fmt.Errorf("max_reverse_distance is %v; give auto, or 0 to %v metres", o.MaxReverseDistance, MaxPenalty)
	}
	return nil
}

// ValidateWith is Validate for a planner on a costmap with the given options.
func (o Options) ValidateWith(costs costmap.Options) error {
	if o.AllowUnknown && costs.InflateAroundUnknown {
		return errors.New("allow_unknown crosses unknown space and inflate_around_unknown keeps clear of it; turn one of them off")
	}
	return o.Validate()
}

func (o Options) rules() search.Rules {
	rules := search.Rules{Diagonal: o.Connectivity == 8, Multiplier: o.CostTravelMultiplier, Unknown: costmap.Lethal}
	if o.AllowUnknown {
		rules.Unknown = uint8(o.UnknownCost)
	}
	return rules
}

func (o Options) heuristic() search.Heuristic {
	switch {
	case o.Heuristic == HeuristicNone:
		return search.None
	case o.Heuristic == HeuristicChebyshev:
		return search.Chebyshev
	case o.Heuristic == HeuristicEuclidean:
		return search.Euclidean
	case o.Heuristic == HeuristicOctile || o.Connectivity == 8:
		return search.Octile
	}
	return search.Manhattan
}
