package replay

import (
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// maxCoordinate is the farthest, in metres, that a baseline's pose may lie from its frame's origin.
const maxCoordinate = 1e9

// Baseline is what a replay is expected to give: paths and, if they are gridstar's, statuses.
type Baseline struct {
	Topic    string // of the paths
	paths    []timedPath
	statuses []timedStatus // none for another planner
	live     bool          // the statuses have timings, which only a live node gives
}

// timedPath is a path that has poses.
type timedPath struct {
	at     time.Time
	frame  string
	points polyline
	goal   int // 0 if not known
}

func pathOf(at time.Time, m *msg.Path) timedPath {
	p := timedPath{at: at, frame: tf.FrameName(m.Header.FrameID), points: make(polyline, len(m.Poses))}
	for i := range m.Poses {
		p.points[i] = costmap.Point{X: m.Poses[i].Pose.Position.X, Y: m.Poses[i].Pose.Position.Y}
	}
	return p
}

type timedStatus struct {
	at       time.Time
	status   planner.Status
	goal     int
	sent     time.Time // the goal's stamp
	identity [4]string // of the goal, whatever its number
}

func statusOf(e *Event) timedStatus {
	status, _ := e.Outcome()
	sent := time.UnixMilli(int64(math.Ceil(1e3 * e.Number("goal_stamp"))))
	return timedStatus{e.Time, status, e.Goal(), sent, [...]string{e.value("goal_stamp"), e.value("goal_x"), e.value("goal_y"), e.value("goal_yaw")}}
}

// ReadBaseline reads the paths on a topic, and gridstar's statuses if they lie beside it.
// An empty topic means the node's own or, failing that, Nav2's in a ROS 2 bag, or the bag's only topic of paths.
func ReadBaseline(b *bag.Reader, topic string, names Names) (*Baseline, error) {
	pathType, statusType := new(msg.Path).Type(), new(msg.DiagnosticStatus).Type()
	pathTopics, own := topicsOfType(b, pathType), names.Resolve(bridge.PlanTopic)
	pathTopics = slices.DeleteFunc(pathTopics, func(name string) bool { return name == names.Resolve(bridge.WaypointsTopic) })
	statusTopic := names.Resolve(bridge.StatusTopic)
	hasOwn := slices.Contains(pathTopics, own) || slices.Contains(topicsOfType(b, statusType), statusTopic)
	switch {
	case topic != "":
		topic = path.Join("/", topic)
	case !hasOwn && hasROS2(b, names.Resolve(nav2Plan), new(msg.Path)):
		topic = names.Resolve(nav2Plan)
	case hasOwn || len(pathTopics) != 1:
		topic = own
	default:
		topic = pathTopics[0]
	}
	if topic != own {
		statusTopic = path.Join(path.Dir(topic), "status")
	}
	if !slices.Contains(pathTopics, topic) && (topic != own || !hasOwn) {
		return nil, fmt.Errorf("no %s on %s: give --expect-topic TOPIC (fitting topics: %s)", pathType.Name, printable(topic), listTopics(pathTopics))
	}
	base := &Baseline{Topic: topic}
	wanted := map[[2]string]bool{{topic, pathType.MD5}: true, {statusTopic, statusType.MD5}: true}
	for m, err := range b.Messages(func(c *bag.Connection) bool { return wanted[[2]string{topicOf(c), c.Type.MD5}] }) {
		if err != nil {
			return nil, err
		}
		add := base.addStatus
		if m.Connection.Type.MD5 == pathType.MD5 {
			add = base.addPath
		}
		if err := add(m); err != nil {
			return nil, messageError(m, err)
		}
	}
	base.numberPaths()
	return base, nil
}

// messageError says which message an error is about.
func messageError(m bag.Message, err error) error {
	return fmt.Errorf("%s at %s: %w", printable(m.Connection.Topic), Seconds(m.Time), err)
}

// Seconds writes a bag time as a decimal, to the nanosecond.
func Seconds(t time.Time) string { return fmt.Sprintf("%d.%09d", t.Unix(), t.Nanosecond()) }

func (b *Baseline) addPath(m bag.Message) error {
	var plan msg.Path
	if err := m.Decode(&plan); err != nil || len(plan.Poses) == 0 {
		return err
	}
	p := pathOf(m.Time, &plan)
	for _, point := range p.points {
		if !(math.Abs(point.X) <= maxCoordinate && math.Abs(point.Y) <= maxCoordinate) {
			return fmt.Errorf("a path has a pose at (%g, %g), which is on no map", point.X, point.Y)
		}
	}
	b.paths = append(b.paths, p)
	return nil
}

func (b *Baseline) addStatus(m bag.Message) error {
	e := &Event{Time: m.Time, Status: new(msg.DiagnosticStatus)}
	if err := m.Decode(e.Status); err != nil {
		return err
	}
	b.live = b.live || e.value("total_ms") != ""
	// The end of a live run is no answer to its bag.
	if status, reason := e.Outcome(); e.value("status") != "" && (status != planner.StatusCancelled || reason != bridge.ShutdownReason) {
		b.statuses = append(b.statuses, statusOf(e))
	}
	return nil
}

// numberPaths gives each path the goal of its status. They pair by order, since a recorder may get either first.
func (b *Baseline) numberPaths() {
	if len(b.statuses) == 0 {
		return
	}
	numbered := 0
	for _, s := range b.statuses {
		if s.status == planner.StatusOK && numbered < len(b.paths) {
			b.paths[numbered].goal = s.goal
			numbered++
		}
	}
	b.paths = b.paths[:numbered]
}

// outcomes returns a goal's statuses without repeats, without waiting unless that is the last,
// and without those that lasted less than briefest.
func outcomes(statuses []timedStatus, briefest time.Duration) []planner.Status {
	statuses = slices.CompactFunc(slices.Clone(statuses), func(a, b timedStatus) bool { return a.status == b.status })
	var words []planner.Status
	for i, s := range statuses {
		if i == len(statuses)-1 || (s.status != navigator.StatusWaiting && statuses[i+1].at.Sub(s.at) >= briefest) {
			words = append(words, s.status)
		}
	}
	return slices.Compact(words)
}
