package bridge

import (
	"gridstar/config"
	"gridstar/ros/msg"
)

// The names under which a bridge's outputs are offered, before they are resolved.
const (
	PlanTopic       = "~plan"
	StatusTopic     = "~status"
	CostmapTopic    = "~costmap"
	MarkersTopic    = "~markers"
	NavigateAction  = "~navigate"
	MakePlanService = "~make_plan"
	ReloadService   = "~reload"
)

// The names under which goals come, before they are resolved.
const (
	GoalTopic      = "move_base_simple/goal"
	WaypointsTopic = "~waypoints"
	GoalsTopic     = "~goals"
)

// The outputs whose names follow another's: the costmap's patches, and the action's.
var (
	CostmapUpdates      = Topic{Name: CostmapTopic, Suffix: "_updates"}
	ActionStatusTopic   = Topic{Name: NavigateAction, Suffix: "/status"}
	ActionFeedbackTopic = Topic{Name: NavigateAction, Suffix: "/feedback"}
	ActionResultTopic   = Topic{Name: NavigateAction, Suffix: "/result"}
)

// Input is the role of a topic.
type Input int

// The inputs of a bridge.
const (
	InputMap Input = iota
	InputGoal
	InputCancel
	InputPose
	InputTF
	InputStaticTF
	InputMask
	InputMapUpdate
	InputActionGoal
	InputActionCancel
	InputScan
	InputObstacles
	InputObstacleUpdate
	InputWaypoints
	InputGoals
)

// IsGoal reports whether an input brings goals.
func (i Input) IsGoal() bool { return i.IsPlainGoal() || i == InputActionGoal }

// IsPlainGoal reports whether it brings goals whose senders await no result.
func (i Input) IsPlainGoal() bool { return i == InputGoal || i == InputWaypoints || i == InputGoals }

// IsCancel reports whether an input ends them.
func (i Input) IsCancel() bool { return i == InputCancel || i == InputActionCancel }

// Frame is one message as it came off the wire or out of a bag.
type Frame struct {
	Input Input
	Type  string // the publisher's, such as "nav_msgs/Odometry"; read only for InputPose
	Data  []byte // without a length prefix

	Encoding msg.Encoding // of Data; the zero value is ROS 1's
}

// decode is the only reader of a frame's bytes, so the rest of the bridge is the same for every encoding.
func (f Frame) decode(m msg.Message) error { return f.Encoding.Decode(f.Data, m) }

// Topic is a topic that feeds a bridge, or just the name of an output.
type Topic struct {
	Input  Input
	Name   string     // before it is resolved; see [Topic.Resolve]
	Suffix string     // follows the resolved Name, so that a remapped map takes its patches along
	Types  []msg.Type // those it may carry
}

// Resolve returns the topic's global name. The function is a node's Resolve or, with no network, a resolver's.
func (t Topic) Resolve(resolve func(string) string) string { return resolve(t.Subscription(resolve)) }

// Subscription returns the name to give a subscriber or a publisher, which resolves and remaps it as it does any other.
func (t Topic) Subscription(resolve func(string) string) string {
	if t.Suffix == "" {
		return t.Name
	}
	return resolve(t.Name) + t.Suffix
}

// Topics lists the topics that feed a bridge with these settings.
func Topics(s config.Settings) []Topic {
	transforms := []msg.Type{new(msg.TFMessage).Type()}
	grids := []msg.Type{new(msg.OccupancyGrid).Type()}
	patches := []msg.Type{new(msg.OccupancyGridUpdate).Type()}
	topics := []Topic{
		{Input: InputStaticTF, Name: "/tf_static", Types: transforms},
		{Input: InputTF, Name: "/tf", Types: transforms},
		{Input: InputMap, Name: s.MapTopic, Types: grids},
		{Input: InputMapUpdate, Name: s.MapTopic, Suffix: "_updates", Types: patches},
		{Input: InputGoal, Name: GoalTopic, Types: []msg.Type{poseStampedType}},
		{Input: InputWaypoints, Name: WaypointsTopic, Types: []msg.Type{new(msg.Path).Type()}},
		{Input: InputGoals, Name: GoalsTopic, Types: []msg.Type{new(msg.PoseArray).Type()}},
		{Input: InputCancel, Name: "~cancel", Types: []msg.Type{new(msg.Empty).Type()}},
		{Input: InputActionGoal, Name: NavigateAction, Suffix: "/goal", Types: []msg.Type{new(msg.MoveBaseActionGoal).Type()}},
		{Input: InputActionCancel, Name: NavigateAction, Suffix: "/cancel", Types: []msg.Type{new(msg.GoalID).Type()}},
	}
	if s.PoseTopic != "" {
		topics = append(topics, Topic{Input: InputPose, Name: s.PoseTopic, Types: []msg.Type{poseStampedType, poseWithCovarianceType, odometryType}})
	}
	if s.KeepoutTopic != "" {
		topics = append(topics, Topic{Input: InputMask, Name: s.KeepoutTopic, Types: grids})
	}
	if s.ScanTopic != "" {
		topics = append(topics, Topic{Input: InputScan, Name: s.ScanTopic, Types: []msg.Type{new(msg.LaserScan).Type()}})
	}
	if s.ObstacleTopic != "" {
		topics = append(topics, Topic{Input: InputObstacles, Name: s.ObstacleTopic, Types: grids},
			Topic{Input: InputObstacleUpdate, Name: s.ObstacleTopic, Suffix: "_updates", Types: patches})
	}
	return topics
}

var (
	poseStampedType        = new(msg.PoseStamped).Type()
	poseWithCovarianceType = new(msg.PoseWithCovarianceStamped).Type()
	odometryType           = new(msg.Odometry).Type()
)
