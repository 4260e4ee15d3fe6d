package bench

import (
	"image"
	"math/rand/v2"

	"gridstar/costmap"
)

// MinSize is the least side of a generated map, in cells.
const MinSize = 128

// floorResolution is the resolution of the generated maps that a robot drives on.
const floorResolution = 0.05

// Rooms returns a square map of rooms of 3.2 m with doors of 1.1 m, all joined. The side is in cells.
func Rooms(side int, seed uint64) *costmap.Grid {
	const room, wall, door = 64, 2, 22
	grid, random := walled(side, floorResolution), seeded(seed)
	rooms := side / room
	for j := range rooms {
		for i := range rooms {
			x, y, right, top := i*side/rooms, j*side/rooms, (i+1)*side/rooms, (j+1)*side/rooms
			if i > 0 {
				at := y + wall + random.IntN(room-door-wall)
				fill(grid, image.Rect(x, y, x+wall, at))
				fill(grid, image.Rect(x, at+door, x+wall, top))
			}
			if j > 0 {
				at, width := x+wall+random.IntN(room-door-wall), door
				if i > 0 && random.IntN(2) == 0 {
					width = 0
				}
				fill(grid, image.Rect(x, y, at, y+wall))
				fill(grid, image.Rect(at+width, y, right, y+wall))
			}
		}
	}
	return grid
}

// Warehouse returns a square map of racks of 4 to 10 m, with aisles of 1.4 m between them.
func Warehouse(side int, seed uint64) *costmap.Grid {
	const depth, aisle, shortest, longest = 20, 28, 80, 200
	grid, random := walled(side, floorResolution), seeded(seed)
	for y := aisle; y+depth+aisle <= side; y += depth + aisle {
		for x := aisle; x < side-aisle; {
			end := min(x+shortest+random.IntN(longest-shortest), side-aisle)
			fill(grid, image.Rect(x, y, end, y+depth))
			x = end + aisle
		}
	}
	return grid
}

// Clutter returns a square map of open floor with boxes of up to 0.8 m strewn over it.
func Clutter(side int, seed uint64) *costmap.Grid {
	const cellsPerBox, largest = 1500, 16
	grid, random := walled(side, floorResolution), seeded(seed)
	for range side * side / cellsPerBox {
		x, y := random.IntN(side), random.IntN(side)
		fill(grid, image.Rect(x, y, x+1+random.IntN(largest), y+1+random.IntN(largest)))
	}
	return grid
}

// Maze returns a square maze without loops for a point robot, with corridors of 7 cells of 1 m.
func Maze(side int, seed uint64) *costmap.Grid {
	const pitch = 8
	grid, random := walled(side, 1), seeded(seed)
	fill(grid, grid.Bounds())
	rooms := image.Rect(0, 0, (side-1)/pitch, (side-1)/pitch)
	floor := func(room image.Point) image.Rectangle { return image.Rect(1, 1, pitch, pitch).Add(room.Mul(pitch)) }
	for trail := []image.Point{{}}; len(trail) > 0; {
		room, walledUp := trail[len(trail)-1], make([]image.Point, 0, 4)
		for _, step := range steps[:4] {
			if next := room.Add(step); next.In(rooms) && grid.Data[floor(next).Min.Y*side+floor(next).Min.X] != costmap.OccupancyFree {
				walledUp = append(walledUp, next)
			}
		}
		if len(walledUp) == 0 {
			trail = trail[:len(trail)-1]
			continue
		}
		next := walledUp[random.IntN(len(walledUp))]
		paint(grid, floor(room).Union(floor(next)), costmap.OccupancyFree)
		trail = append(trail, next)
	}
	return grid
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// walled returns an empty square map with a wall around it.
func walled(side int, resolution float64) *costmap.Grid {
	grid := &costmap.Grid{
		Geometry: costmap.Geometry{Width: side, Height: side, Resolution: resolution},
		Data:     make([]int8, side*side),
	}
	fill(grid, grid.Bounds())
	paint(grid, grid.Bounds().Inset(1), costmap.OccupancyFree)
	return grid
}

func fill(grid *costmap.Grid, area image.Rectangle) { paint(grid, area, costmap.OccupancyFull) }

func paint(grid *costmap.Grid, area image.Rectangle, occupancy int8) {
	area = area.Intersect(grid.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			grid.Data[y*grid.Width+x] = occupancy
		}
	}
}

// crop returns a copy of an area of a grid, with the area's corner as its cell (0, 0).
func crop(grid *costmap.Grid, area image.Rectangle) *costmap.Grid {
	part := &costmap.Grid{Geometry: costmap.Geometry{Width: area.Dx(), Height: area.Dy(), Resolution: grid.Resolution}}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		part.Data = append(part.Data, grid.Data[y*grid.Width:][area.Min.X:area.Max.X]...)
	}
	return part
}
