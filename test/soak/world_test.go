package soak_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/ros/msg"
)

// The floor spans at least 12 x 6 m from the world's origin. The robot circles at its left end, and
// walls with one door each run across it.
const (
	resolution = 0.05
	lethal     = 100
	unknown    = -1
	doorCells  = 20
	wallCells  = 2
)

// Places, in cells from the world's origin.
var (
	floor       = image.Rect(0, 0, 240, 120)
	wallColumns = [...]int{90, 140, 190}
	unknownArea = image.Rect(210, 10, 220, 20)
	postArea    = image.Rect(50, 10, 60, 110) // out of the robot's reach, and clear of the doors

	// Two halls and two passages through the wall between them, 0.55 m wide. One alone is quickly found to be shut.
	halls    = image.Rect(-10, -10, 600, 300)
	hallWall = image.Rect(300, -10, 360, 300)
	dogLeg   = []image.Rectangle{image.Rect(300, 60, 335, 71), image.Rect(324, 60, 335, 120), image.Rect(324, 109, 360, 120)}
)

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
	w.extent = image.Rect(-margin(), -margin(), floor.Dx()+margin(), floor.Dy()+margin())
}

func (w *world) grid(serial int) *msg.OccupancyGrid {
	g := &msg.OccupancyGrid{Header: header(), Data: make([]int8, w.extent.Dx()*w.extent.Dy())}
	g.Info = msg.MapMetaData{Resolution: resolution, Width: uint32(w.extent.Dx()), Height: uint32(w.extent.Dy())}
	g.Info.Origin = poseAt(float64(w.extent.Min.X)*resolution, float64(w.extent.Min.Y)*resolution, 0)
	fill := func(area image.Rectangle, value int8) {
		lay(g, patchOf(area.Sub(w.extent.Min), slices.Repeat([]int8{value}, area.Dx()*area.Dy())))
	}
	if fill(unknownArea, unknown); w.extent == halls {
		fill(hallWall, lethal)
		for _, leg := range dogLeg {
			fill(leg, 0)
			fill(leg.Add(image.Pt(0, 150)), 0)
		}
	} else {
		for wall := range w.doors {
			lay(g, w.wall(wall))
		}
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
		w.doors[wall] = w.random.IntN(floor.Dy() - doorCells)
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

func poseAt(x, y, yaw float64) msg.Pose {
	return msg.Pose{Position: msg.Point{X: x, Y: y}, Orientation: msg.QuaternionOf(yaw)}
}

func flat(p msg.Pose) costmap.Pose {
	return costmap.Pose{X: p.Position.X, Y: p.Position.Y, Yaw: p.Orientation.Yaw()}
}

func centre(cell image.Point) costmap.Point { return costmap.Middle(cell).Scale(resolution) }

// indexOf returns where a cell of the world is in a grid's data.
func indexOf(cell image.Point, g *msg.OccupancyGrid) int {
	cell = centre(cell).Sub(flat(g.Info.Origin).Point()).Scale(1 / resolution).Floor()
	return cell.Y*int(g.Info.Width) + cell.X
}

func randomCell(random *rand.Rand, area image.Rectangle) image.Point {
	return area.Min.Add(image.Pt(random.IntN(area.Dx()), random.IntN(area.Dy())))
}

func goalAt(cell image.Point, yaw float64) *msg.PoseStamped {
	return &msg.PoseStamped{Header: header(), Pose: poseAt(centre(cell).X, centre(cell).Y, yaw)}
}

// randomGoal may lie in a wall, in unknown space or off the map.
func randomGoal(random *rand.Rand) *msg.PoseStamped {
	return goalAt(randomCell(random, image.Rect(50, 0, floor.Dx()+10, floor.Dy())), 2*math.Pi*random.Float64())
}

// farGoal is free, and behind every wall.
func farGoal() *msg.PoseStamped { return goalAt(image.Pt(220, 60), 0) }

// otherHall is behind the dog-leg.
func otherHall() *msg.PoseStamped { return goalAt(image.Pt(460, 100), 0) }

// robotAt returns the robot's pose, which follows no path.
func robotAt(at time.Time) msg.Pose {
	angle := math.Mod(float64(at.UnixMicro())/3e6, 2*math.Pi)
	return poseAt(1+0.5*math.Cos(angle), 3+1.5*math.Sin(angle), angle+math.Pi/2)
}

func robotMessage() *msg.TFMessage {
	m := msg.TransformStamped{Header: header(), ChildFrameID: "base_link"}
	robot := robotAt(m.Header.Stamp.Time())
	m.Transform = msg.Transform{Translation: robot.Position, Rotation: robot.Orientation}
	return &msg.TFMessage{Transforms: []msg.TransformStamped{m}}
}

// scanOf returns what a laser on the robot's base sees of a post that fills one cell. Its other beams hit nothing.
func scanOf(post image.Point, stamp msg.Time) *msg.LaserScan {
	const beams, step = 1440, 2 * math.Pi / 1440
	m := &msg.LaserScan{
		Header: msg.Header{Stamp: stamp, FrameID: "base_link"}, AngleMax: (beams - 1) * step, AngleIncrement: step, RangeMin: 0.05, RangeMax: 20,
		Ranges: slices.Repeat([]float32{float32(math.Inf(1))}, beams),
	}
	robot := flat(robotAt(stamp.Time()))
	offset := centre(post).Sub(robot.Point())
	beam := int(math.Round((math.Atan2(offset.Y, offset.X) - robot.Yaw) / step))
	m.Ranges[(beam+beams)%beams] = float32(math.Hypot(offset.X, offset.Y))
	return m
}
