package soak_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gridstar/ros/msg"
)

// The floor spans at least 10 x 6 m from the world's origin. The robot circles at its left end, and
// walls with one door each run across it.
const (
	resolution = 0.05
	lethal     = 100
	doorCells  = 20
	wallCells  = 2
)

// wallColumns are in cells from the world's origin.
var wallColumns = [...]int{60, 100, 140}

const tallyBits = 20

// tally is a strip of every map that spells a serial number in lethal cells. Seeing it in the node's
// costmap proves how far the node has read. It is spelt three times, so that a rectangle around the
// cells that changed holds all of the middle one.
var tally = image.Rect(0, 0, 3*tallyBits, 1)

func tallyCells(serial int) []int8 {
	cells := make([]int8, tallyBits)
	for bit := range cells {
		cells[bit] = int8(serial >> bit & 1 * lethal)
	}
	return slices.Repeat(cells, 3)
}

// readTally returns the serial number in a part of the map's first row, or 0 if it is not there.
func readTally(row []int8, firstColumn int) (serial int) {
	if firstColumn > tallyBits || firstColumn+len(row) < 2*tallyBits {
		return 0
	}
	for bit, cell := range row[tallyBits-firstColumn:][:tallyBits] {
		if cell == lethal {
			serial |= 1 << bit
		}
	}
	return serial
}

func header() msg.Header {
	return msg.Header{Stamp: msg.TimeOf(time.Now()), FrameID: "map"}
}

func patchOf(area image.Rectangle, cells []int8) *msg.OccupancyGridUpdate {
	return &msg.OccupancyGridUpdate{
		Header: header(), X: int32(area.Min.X), Y: int32(area.Min.Y), Width: uint32(area.Dx()), Height: uint32(area.Dy()), Data: cells,
	}
}

// lay puts a patch on a grid, unless it reaches outside.
func lay(g *msg.OccupancyGrid, p *msg.OccupancyGridUpdate) {
	if uint32(p.X)+p.Width > g.Info.Width || uint32(p.Y)+p.Height > g.Info.Height {
		return
	}
	for y := range p.Height {
		copy(g.Data[(uint32(p.Y)+y)*g.Info.Width+uint32(p.X):], p.Data[y*p.Width:][:p.Width])
	}
}

// world makes the maps and the patches.
type world struct {
	random *rand.Rand
	extent image.Rectangle       // of the map, in cells from the world's origin
	doors  [len(wallColumns)]int // each wall's lowest open row; shut if that is off the map
}

const shut = 1000

func (w *world) reshape() {
	margin := func() int { return 5 + w.random.IntN(10) }
	w.extent = image.Rect(-margin(), -margin(), 200+margin(), 120+margin())
}

func (w *world) grid(serial int) *msg.OccupancyGrid {
	g := &msg.OccupancyGrid{Header: header(), Data: make([]int8, w.extent.Dx()*w.extent.Dy())}
	g.Info = msg.MapMetaData{Resolution: resolution, Width: uint32(w.extent.Dx()), Height: uint32(w.extent.Dy())}
	g.Info.Origin = poseAt(float64(w.extent.Min.X)*resolution, float64(w.extent.Min.Y)*resolution)
	for wall := range w.doors {
		lay(g, w.wall(wall))
	}
	lay(g, patchOf(tally, tallyCells(serial)))
	return g
}

func (w *world) wall(wall int) *msg.OccupancyGridUpdate {
	area := image.Rect(wallColumns[wall], w.extent.Min.Y, wallColumns[wall]+wallCells, w.extent.Max.Y)
	cells := slices.Repeat([]int8{lethal}, area.Dx()*area.Dy())
	if door := w.doors[wall]; door != shut {
		clear(cells[(door-area.Min.Y)*wallCells:][:doorCells*wallCells])
	}
	return patchOf(area.Sub(w.extent.Min), cells)
}

// moveDoor puts a wall's door wholly elsewhere, which cuts every path through that wall.
func (w *world) moveDoor(wall int) {
	for before := w.doors[wall]; max(w.doors[wall]-before, before-w.doors[wall]) < doorCells; {
		w.doors[wall] = w.random.IntN(120 - doorCells)
	}
}

// change moves a door or, now and then, shuts it. It returns the wall.
func (w *world) change() int {
	wall := w.random.IntN(len(w.doors))
	if w.moveDoor(wall); w.random.IntN(15) == 0 {
		w.doors[wall] = shut
	}
	return wall
}

func poseAt(x, y float64) msg.Pose {
	return msg.Pose{Position: msg.Point{X: x, Y: y}, Orientation: msg.Quaternion{W: 1}}
}

func goalAt(column, row int) msg.PoseStamped {
	return msg.PoseStamped{Header: header(), Pose: poseAt((float64(column)+0.5)*resolution, (float64(row)+0.5)*resolution)}
}

// randomGoal may lie in a wall.
func randomGoal(random *rand.Rand) msg.PoseStamped {
	return goalAt(50+random.IntN(150), random.IntN(120))
}

// farGoal is free, and behind every wall.
func farGoal() msg.PoseStamped { return goalAt(180, 60) }

func robotNow() msg.TransformStamped {
	m := msg.TransformStamped{Header: header(), ChildFrameID: "base_link"}
	angle := float64(m.Header.Stamp.Time().UnixMicro()) / 3e6
	m.Transform = msg.Transform{Translation: msg.Vector3{X: 1 + 0.5*math.Cos(angle), Y: 3 + 1.5*math.Sin(angle)}, Rotation: msg.QuaternionOf(0)}
	return m
}

func distance(a, b msg.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// isSafe reports whether a path stays on the grid, and a robot's radius from the centre of every lethal cell.
func isSafe(path []msg.PoseStamped, g *msg.OccupancyGrid) bool {
	for i := range path {
		a, b := path[max(0, i-1)].Pose.Position, path[i].Pose.Position
		steps := int(distance(a, b)/(resolution/2)) + 1
		for step := range steps {
			share := float64(step+1) / float64(steps)
			if !isClear(a.X+share*(b.X-a.X), a.Y+share*(b.Y-a.Y), g) {
				return false
			}
		}
	}
	return true
}

func isClear(x, y float64, g *msg.OccupancyGrid) bool {
	const reach = robotRadius / resolution
	x, y = (x-g.Info.Origin.Position.X)/resolution, (y-g.Info.Origin.Position.Y)/resolution
	width, height := int(g.Info.Width), int(g.Info.Height)
	for row := max(0, int(y-reach)); row <= min(height-1, int(y+reach)); row++ {
		for column := max(0, int(x-reach)); column <= min(width-1, int(x+reach)); column++ {
			if g.Data[row*width+column] == lethal && math.Hypot(float64(column)+0.5-x, float64(row)+0.5-y) < reach {
				return false
			}
		}
	}
	return x >= 0 && y >= 0 && x <= float64(width) && y <= float64(height)
}
