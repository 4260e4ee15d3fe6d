package replay

import (
	"cmp"
	"fmt"
	"io"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// Where a saved failure holds what the settings keepout_mask and zones named.
const (
	maskFileTopic  = "/gridstar/settings/keepout_mask"
	zonesFileTopic = "/gridstar/settings/zones"
)

// sensedTopic is where it holds the marks of all sensors, as one grid.
const sensedTopic = "/gridstar/sensed"

// WriteFailure writes, to an empty file, a compressed bag that replays to a failure with no other file.
// The names are those of the replay to come, not those of the node that failed.
func WriteFailure(file io.WriteSeeker, f *bridge.Failure, names Names) error {
	w := bag.NewWriter(file, bag.LZ4)
	put := func(topic string, m msg.Message) {
		_ = w.Write(bag.Connection{Topic: topic, Type: m.Type(), Latching: true}, f.Time, m.Encode(nil)) // Close returns the error
	}
	grid := func(g *costmap.Grid) msg.Message { return bridge.GridMessage(g, f.Frame, f.Time) }
	header := msg.Header{Stamp: msg.TimeOf(f.Time), FrameID: f.Frame}
	start := bridge.PoseMessage(f.Request.Start)

	put(SettingsTopic, &msg.String{Data: portableSettings(f).YAML()})
	site := f.Settings.Costmap.Site
	if len(site.Masks) > 0 {
		put(maskFileTopic, grid(site.Masks[0]))
	}
	if len(site.Zones) > 0 {
		text, err := mapfile.FormatZones(site.Zones)
		if err != nil {
			return err
		}
		put(zonesFileTopic, &msg.String{Data: string(text)})
	}
	goalInput, goal := bridge.OrderMessage(header, f.Request)
	inputs := map[bridge.Input]msg.Message{
		bridge.InputMap:  grid(&f.Map),
		goalInput:        goal,
		bridge.InputPose: &msg.PoseStamped{Header: header, Pose: start},
	}
	if f.Settings.PoseTopic == "" {
		robot := msg.TransformStamped{Header: header, ChildFrameID: f.Settings.RobotBaseFrame}
		robot.Transform.Translation, robot.Transform.Rotation = start.Position, start.Orientation
		inputs[bridge.InputStaticTF] = &msg.TFMessage{Transforms: []msg.TransformStamped{robot}}
	}
	if f.TopicMask != nil {
		inputs[bridge.InputMask] = grid(f.TopicMask)
	}
	if len(f.Sensed) > 0 {
		marks := costmap.Grid{Geometry: f.Map.Geometry, Data: make([]int8, len(f.Map.Data))}
		for _, cell := range f.Sensed {
			marks.Data[cell.Y*marks.Width+cell.X] = costmap.OccupancyFull
		}
		inputs[bridge.InputObstacles] = grid(&marks)
	}
	for _, topic := range bridge.Topics(portableSettings(f)) {
		if m := inputs[topic.Input]; m != nil {
			put(topic.Resolve(names.Resolve), m)
		}
	}
	return w.Close()
}

// portableSettings name none of the robot's files. After a timeout they allow only the work that the robot
// got done, since a replay has no clock to run out.
func portableSettings(f *bridge.Failure) config.Settings {
	s := f.Settings
	s.KeepoutMask, s.Zones, s.FailureFolder = "", "", ""
	s.ScanTopic, s.ObstacleTopic = "", ""
	if len(f.Sensed) > 0 {
		s.ObstacleTopic, s.SensorTimeout = sensedTopic, 0
	}
	if f.Status == planner.StatusTimeout {
		s.MaxPlanningTime = float64(cmp.Or(f.Work, 1)) / workPerSecond
	}
	return s
}

// AddSite gives s the mask and the zones of a saved failure, each unless s names a file of its own.
func AddSite(b *bag.Reader, s *config.Settings) error {
	var mask msg.OccupancyGrid
	hasMask, maskErr := readFirst(b, maskFileTopic, &mask)
	var zones msg.String
	hasZones, err := readFirst(b, zonesFileTopic, &zones)
	if err = cmp.Or(maskErr, err); err != nil {
		return err
	}
	if hasMask && s.KeepoutMask == "" {
		grid, err := bridge.GridOf(&mask)
		if err != nil {
			return fmt.Errorf("%s: %w", maskFileTopic, err)
		}
		s.Costmap.Site.Masks = []*costmap.Grid{grid}
	}
	if hasZones && s.Zones == "" {
		if s.Costmap.Site.Zones, err = mapfile.ParseZones([]byte(zones.Data)); err != nil {
			return fmt.Errorf("%s: %w", zonesFileTopic, err)
		}
	}
	return nil
}
