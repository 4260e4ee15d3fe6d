// Package safetytest measures bodies against maps by brute force, with none of the planner's geometry.
// Lengths are in metres, in the map's frame.
package safetytest

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"gridstar/costmap"
)

// Floor is a map's obstacles, each a square.
type Floor struct {
	geometry costmap.Geometry
	obstacle func(costmap.Cell) bool
	Half     float64 // of a square's side
}

// Walls returns a grid's lethal cells.
func Walls(grid *costmap.Grid) Floor {
	return Floor{grid.Geometry, func(c costmap.Cell) bool {
		return c.In(grid.Bounds()) && grid.Data[c.Y*grid.Width+c.X] >= 65
	}, grid.Resolution / 2}
}

// Obstacles returns a grid's lethal cells, its unknown areas and all that lies beyond its edge.
func Obstacles(grid *costmap.Grid) Floor {
	floor, side := Walls(grid), max(2, int(math.Ceil(0.15/grid.Resolution-1e-6)))
	isWall, inArea := floor.obstacle, make([]bool, len(grid.Data))
	for i := range grid.Data {
		corner, noneFree := image.Pt(i%grid.Width, i/grid.Width), true
		for j := 0; noneFree && j < side*side; j++ {
			c := corner.Add(image.Pt(j%side, j/side))
			noneFree = c.In(grid.Bounds()) && (isWall(c) || grid.Data[c.Y*grid.Width+c.X] < 0)
		}
		for j := 0; noneFree && j < side*side; j++ {
			inArea[i+j/side*grid.Width+j%side] = true
		}
	}
	floor.obstacle = func(c costmap.Cell) bool { return !c.In(grid.Bounds()) || isWall(c) || inArea[c.Y*grid.Width+c.X] }
	return floor
}

// Trodden returns the obstacles without the cells of the map that lie under a robot at a pose.
func (f Floor) Trodden(robot costmap.Options, pose costmap.Pose) Floor {
	under, trodden, span := map[costmap.Cell]bool{}, f, int(Reach(robot)/f.geometry.Resolution)+2
	base, _ := f.geometry.CellAt(pose.Point())
	for i := range 4 * span * span {
		cell, one := base.Add(image.Pt(i%(2*span)-span, i/(2*span)-span)), f
		one.obstacle = func(c costmap.Cell) bool { return c == cell }
		under[cell] = cell.In(f.geometry.Bounds()) && f.obstacle(cell) && one.Gap(robot, pose, 1e-9) == 0
	}
	trodden.obstacle = func(c costmap.Cell) bool { return f.obstacle(c) && !under[c] }
	return trodden
}

// Reach returns the distance from a robot's base to its farthest point.
func Reach(robot costmap.Options) float64 {
	if len(robot.Footprint) == 0 {
		return robot.RobotRadius
	}
	reach := 0.0
	for _, corner := range robot.Footprint {
		reach = max(reach, math.Hypot(corner.X, corner.Y))
	}
	return reach
}

// Gap returns the distance from a robot at a pose to the nearest obstacle, up to a limit; 0 if they touch.
func (f Floor) Gap(robot costmap.Options, pose costmap.Pose, limit float64) float64 {
	resolution := f.geometry.Resolution
	base := f.geometry.Frame().ToGrid(pose.Point()).Scale(resolution)
	sin, cos := math.Sincos(pose.Yaw - f.geometry.Origin.Yaw)
	ring, radius := orb.Ring{{base.X, base.Y}}, robot.RobotRadius
	if len(robot.Footprint) > 0 {
		ring, radius = nil, 0
	}
	for _, p := range robot.Footprint {
		ring = append(ring, orb.Point{base.X + p.X*cos - p.Y*sin, base.Y + p.X*sin + p.Y*cos})
	}
	ring = append(ring, ring[0])
	near, gap := ring.Bound().Pad(radius+limit+resolution), limit
	for y := int(math.Floor(near.Min[1] / resolution)); float64(y)*resolution < near.Max[1]; y++ {
		for x := int(math.Floor(near.Min[0] / resolution)); float64(x)*resolution < near.Max[0] && gap > 0; x++ {
			centre := orb.Point{(float64(x) + 0.5) * resolution, (float64(y) + 0.5) * resolution}
			if f.obstacle(image.Pt(x, y)) {
				gap = min(gap, max(0, distance(ring, centre, f.Half, gap+radius)-radius))
			}
		}
	}
	return gap
}

// distance returns how far a closed ring is from a square, or more than enough.
func distance(ring orb.Ring, centre orb.Point, half, enough float64) float64 {
	least := math.Inf(1)
	for i := 1; i < len(ring); i++ {
		least = min(least, planar.DistanceFromSegment(ring[i-1], ring[i], centre))
	}
	if len(ring) > 3 && planar.RingContains(ring, centre) {
		return 0
	}
	if least-2*half > enough {
		return least
	}
	bound := centre.Bound().Pad(half)
	square := bound.ToRing()
	for i := 1; i < len(ring); i++ {
		a, b := ring[i-1], ring[i]
		for j := 1; j < len(square); j++ {
			c, d := square[j-1], square[j]
			if bound.Contains(a) || leftOf(a, b, c) != leftOf(a, b, d) && leftOf(c, d, a) != leftOf(c, d, b) {
				return 0
			}
			least = min(least, planar.DistanceFromSegment(a, b, c), planar.DistanceFromSegment(c, d, a))
		}
	}
	return least
}

func leftOf(a, b, p orb.Point) bool { return (b[0]-a[0])*(p[1]-a[1]) > (b[1]-a[1])*(p[0]-a[0]) }

// Samples returns poses, the ends included, between which no point of a robot moves further than a step
// as it goes evenly from one pose to another.
func Samples(robot costmap.Options, from, to costmap.Pose, step float64) []costmap.Pose {
	travel := from.Point().Distance(to.Point())
	if len(robot.Footprint) > 0 {
		travel += Reach(robot) * math.Abs(to.Yaw-from.Yaw)
	}
	poses := []costmap.Pose{from}
	for i, count := 1.0, math.Ceil(travel/step); i <= count; i++ {
		at := from.Point().Lerp(to.Point(), i/count)
		poses = append(poses, costmap.Pose{X: at.X, Y: at.Y, Yaw: from.Yaw + (to.Yaw-from.Yaw)*i/count})
	}
	return poses
}

// Box returns a rectangle that reaches so far to the front, back, left and right of the base.
func Box(front, back, left, right float64) []costmap.Point {
	return []costmap.Point{{X: front, Y: left}, {X: -back, Y: left}, {X: -back, Y: -right}, {X: front, Y: -right}}
}

// Robot returns the default options for a disc, a rectangle around any point of it, a fork or a ragged star,
// of about a size.
func Robot(random *rand.Rand, size float64) costmap.Options {
	robot := costmap.DefaultOptions()
	some := func() float64 { return size * (0.1 + 0.9*random.Float64()) }
	switch random.IntN(4) {
	case 0:
		robot.RobotRadius = some() * 0.7
	case 1:
		robot.Footprint = Box(some(), some(), some()*0.6, some()*0.6)
	case 2:
		front, back, side := some(), some()/2, some()*0.6
		robot.Footprint = append(Box(front, back, side, side), costmap.Point{X: front, Y: -side / 2}, costmap.Point{X: front / 4}, costmap.Point{X: front, Y: side / 2})
	default:
		for i, count := 0, 5+random.IntN(6); i < count; i++ {
			sin, cos := math.Sincos(-2 * math.Pi * float64(i) / float64(count))
			robot.Footprint = append(robot.Footprint, costmap.Point{X: cos, Y: sin}.Scale((size+some())*0.4))
		}
	}
	return robot
}

// World returns a map with a few boxes and specks, lethal or unknown, and a robot for it. Its cells are 0.01 to 1 m.
func World(random *rand.Rand) (*costmap.Grid, costmap.Options) {
	resolution := []float64{0.01, 0.025, 0.05, 0.05, 0.1, 0.5, 1}[random.IntN(7)]
	size := min(0.2+0.8*random.Float64(), 14*resolution)
	side := 12 + int(9*size/resolution)
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: side + random.IntN(9), Height: side, Resolution: resolution}}
	grid.Data = make([]int8, grid.Width*grid.Height)
	for range 2 + random.IntN(10) {
		corner, value := image.Pt(random.IntN(grid.Width), random.IntN(side)), []int8{100, 100, -1}[random.IntN(3)]
		box := image.Rect(0, 0, 1+random.IntN(1+random.IntN(side/2)), 1+random.IntN(1+random.IntN(side/2))).Add(corner).Intersect(grid.Bounds())
		for i := range box.Dx() * box.Dy() {
			grid.Data[(box.Min.Y+i/box.Dx())*grid.Width+box.Min.X+i%box.Dx()] = value
		}
	}
	return grid, Robot(random, size)
}
