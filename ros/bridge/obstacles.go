package bridge

import (
	"errors"
	"fmt"
	"slices"

	"gridstar/costmap"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// heldGrid is the latest grid on obstacle_topic, with its patches.
type heldGrid struct {
	reading
	grid   *costmap.Grid // nil before the first
	placed bool
}

func (b *Bridge) receiveObstacles(f Frame) error {
	m, grid, err := decodeGrid(f)
	if err != nil || b.predatesJump(m.Header.Stamp) {
		return err
	}
	grid.Data = slices.Clone(grid.Data)
	return b.holdObstacles(grid, m.Header, defaultMapFrame)
}

// receiveObstaclePatch takes what costmap_2d sends in place of a whole grid while the robot rests.
func (b *Bridge) receiveObstaclePatch(f Frame) error {
	var m msg.OccupancyGridUpdate
	held := &b.sensors.obstacles
	if err := f.decode(&m); err != nil {
		return err
	}
	if held.grid == nil {
		return errors.New("it is a patch, and no grid has come yet")
	}
	area, err := patchArea(&m, held.frame, held.grid.Geometry)
	if err != nil {
		return err
	}
	if len(m.Data) != area.Dx()*area.Dy() {
		return fmt.Errorf("it is a patch of %d x %d cells with %d values", area.Dx(), area.Dy(), len(m.Data))
	}
	for y := range area.Dy() {
		copy(held.grid.Data[(area.Min.Y+y)*held.grid.Width+area.Min.X:], m.Data[y*area.Dx():][:area.Dx()])
	}
	return b.holdObstacles(held.grid, m.Header, held.frame)
}

func (b *Bridge) holdObstacles(grid *costmap.Grid, header msg.Header, defaultFrame string) error {
	held := &b.sensors.obstacles
	reading, err := b.readingOf(header, defaultFrame)
	if err != nil {
		return err
	}
	if held.grid != nil && !held.placed && reading.frame == held.frame && b.waitsForTF(held.reading) {
		reading = held.reading // or a stream that is faster than tf would wait for ever
	}
	*held = heldGrid{reading: reading, grid: grid}
	return nil
}

// forgetSensors starts them afresh. The grid stays, since its sender may go on with nothing but patches.
func (b *Bridge) forgetSensors() {
	held := b.sensors.obstacles
	b.sensors = sensors{obstacles: heldGrid{reading: reading{held.frame, b.now, b.now}, grid: held.grid}}
}

// placeObstacles hands the navigator the held grid, once tf says where it lies. It goes on trying, since the grid may be latched.
func (b *Bridge) placeObstacles() {
	held := &b.sensors.obstacles
	if held.grid == nil || held.placed {
		return
	}
	frame, err := b.lookup(b.mapFrame, held.frame, held.reading)
	switch {
	case err != nil && b.waitsForTF(held.reading):
	case err != nil:
		b.sensors.grid.problem = fmt.Errorf("the grid on %s cannot be placed: %w", b.settings.ObstacleTopic, err)
	default:
		grid := *held.grid
		origin, _ := tf.NewTransform(PoseMessage(grid.Origin)) // the grid is valid
		grid.Origin, held.placed = PoseOf(frame.Apply(origin).Pose()), true
		b.noteUse(&b.sensors.grid, b.settings.ObstacleTopic, b.navigator.AddObstacles(&grid, b.now))
	}
}
