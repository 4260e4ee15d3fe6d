package workload

import (
	"image"
	"math"
	"math/rand/v2"

	"gridstar/costmap"
	"gridstar/ros/msg"
)

// Fill makes areas of a grid's cells full.
func Fill(grid *costmap.Grid, areas ...image.Rectangle) *costmap.Grid {
	for _, area := range areas {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				grid.Data[y*grid.Width+x] = costmap.OccupancyFull
			}
		}
	}
	return grid
}

// DogLegs returns two halls of 25 x 50 m, joined by two passages that are 0.55 m wide and have two corners each.
// A search for a body that cannot turn in them floods a hall.
func DogLegs() *costmap.Grid {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 1060, Height: 1000, Resolution: 0.05}, Data: make([]int8, 1060*1000)}
	return Fill(grid, image.Rect(500, 0, 560, 480), image.Rect(536, 480, 560, 520), image.Rect(500, 491, 525, 531), image.Rect(500, 531, 560, 780),
		image.Rect(536, 780, 560, 820), image.Rect(500, 791, 525, 831), image.Rect(500, 831, 560, 1000))
}

// Sweep returns what a laser all round sees of a grid's full cells, with noise if random is not nil.
func Sweep(world *costmap.Grid, laser costmap.Pose, beams int, random *rand.Rand) *msg.LaserScan {
	m := &msg.LaserScan{Header: msg.Header{FrameID: "laser"}, AngleMin: -math.Pi, AngleIncrement: 2 * math.Pi / float32(beams), RangeMin: 0.1, RangeMax: 20}
	frame := world.Frame()
	for beam := range beams {
		sin, cos := math.Sincos(laser.Yaw + float64(m.AngleMin) + float64(beam)*float64(m.AngleIncrement))
		distance := math.Inf(1)
		for along := 0.0; along < 20 && math.IsInf(distance, 1); along += 0.005 {
			cell := frame.ToGrid(costmap.Point{X: laser.X + cos*along, Y: laser.Y + sin*along}).Floor()
			if !cell.In(world.Bounds()) {
				break
			}
			if world.Data[cell.Y*world.Width+cell.X] == costmap.OccupancyFull {
				distance = along + 0.001
			}
		}
		if random != nil {
			distance += 0.01 * random.NormFloat64()
		}
		m.Ranges = append(m.Ranges, float32(distance))
	}
	return m
}
