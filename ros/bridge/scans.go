package bridge

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"gridstar/costmap"
	"gridstar/planner/sensed"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// maxHeldScans is how many scans may wait for tf. Past that the newest are dropped, so that the oldest get their turn.
const maxHeldScans = 256

// maxBeams bounds the work and the memory of one scan.
const maxBeams = 1 << 15

type heldScan struct {
	reading
	scan msg.LaserScan
}

func (b *Bridge) receiveScan(f Frame) {
	var held heldScan
	err := f.decode(&held.scan)
	if held.scan.Intensities = nil; err == nil && len(held.scan.Ranges) > maxBeams {
		err = fmt.Errorf("it has %d ranges, and the limit is %d", len(held.scan.Ranges), maxBeams)
	}
	if err == nil {
		held.reading, err = b.readingOf(held.scan.Header, "")
	}
	switch s := &b.sensors; {
	case err != nil:
		b.noteUse(&s.scan, b.settings.ScanTopic, err)
	case b.mapFrame != "" && len(s.scans) < maxHeldScans && !b.predatesJump(held.scan.Header.Stamp):
		s.scans = append(s.scans, held)
	}
}

// placeScans hands the navigator the held scans, in order, as far as tf has caught up with them.
func (b *Bridge) placeScans() {
	s := &b.sensors
	for ; len(s.scans) > 0; s.scans = slices.Delete(s.scans, 0, 1) {
		held := &s.scans[0]
		scan, err := b.placeScan(held)
		if err != nil && b.waitsForTF(held.reading) {
			return
		}
		if err == nil {
			err = b.navigator.AddScan(scan, b.now)
		}
		if err == nil && held.stamp.Equal(s.scanStamp) && !s.scan.usedAt.IsZero() { // a driver that has hung may go on sending
			s.scan.problem = fmt.Errorf("the scans on %s all have the same stamp", b.settings.ScanTopic)
			continue
		}
		if err == nil {
			s.scanStamp = held.stamp
		}
		b.noteUse(&s.scan, b.settings.ScanTopic, err)
	}
}

// placeScan finds the laser and the robot on the map. Where tf does not lead there, the latest pose on pose_topic does.
func (b *Bridge) placeScan(held *heldScan) (*sensed.Scan, error) {
	base := b.settings.RobotBaseFrame
	mount, mountErr := b.lookup(base, held.frame, held.reading)
	robot, err := b.lookup(b.mapFrame, base, held.reading)
	if _, _, unlinked := b.transforms.Latest(b.mapFrame, base); unlinked != nil && b.settings.PoseTopic != "" {
		robot, _, err = b.locateRobot()
	}
	if err = cmp.Or(mountErr, err); err != nil {
		return nil, err
	}
	laser, m := robot.Apply(mount), &held.scan
	origin := fromAbove(laser, r3.Vec{})
	return &sensed.Scan{
		Origin: origin, XAxis: fromAbove(laser, r3.Vec{X: 1}).Sub(origin), YAxis: fromAbove(laser, r3.Vec{Y: 1}).Sub(origin),
		Robot:      PoseOf(robot.Pose()),
		FirstAngle: float64(m.AngleMin), AngleStep: float64(m.AngleIncrement),
		MinRange: float64(m.RangeMin), MaxRange: float64(m.RangeMax), Ranges: m.Ranges,
		MarkRange: b.settings.ScanRange,
	}, nil
}

// fromAbove returns where a point of a frame lies on the floor.
func fromAbove(frame tf.Transform, point r3.Vec) costmap.Point {
	placed := frame.Place(point)
	return costmap.Point{X: placed.X, Y: placed.Y}
}
