package bridge

import (
	"bytes"

	"gridstar/config"
	"gridstar/ros/msg"
)

// The names under which a bridge's outputs are offered, before they are resolved.
const (
	PlanTopic       = "~plan"
	StatusTopic     = "~status"
	CostmapTopic    = "~costmap"
	MarkersTopic    = "~markers"
	MakePlanService = "~make_plan"
)

// CostmapUpdates names the output of the costmap's patches.
var CostmapUpdates = Topic{Name: CostmapTopic, Suffix: "_updates"}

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
)

// Preempts reports whether a new message on this input makes a running [Bridge.Step] pointless.
func (i Input) Preempts() bool { return i == InputGoal || i == InputCancel || i == InputMask }

// Frame is one message as it came off the wire or out of a bag.
type Frame struct {
	Input Input
	Type  string // the publisher's, such as "nav_msgs/Odometry"; read only for InputPose
	Data  []byte // without a length prefix
}

// Repeats reports whether a stamped message differs from an earlier one only in its number and stamp.
func (f Frame) Repeats(earlier Frame) bool {
	const numberAndStamp = 12 // bytes
	return len(f.Data) > numberAndStamp && len(f.Data) == len(earlier.Data) &&
		bytes.Equal(f.Data[numberAndStamp:], earlier.Data[numberAndStamp:])
}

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
	topics := []Topic{
		{Input: InputStaticTF, Name: "/tf_static", Types: transforms},
		{Input: InputTF, Name: "/tf", Types: transforms},
		{Input: InputMap, Name: s.MapTopic, Types: grids},
		{Input: InputMapUpdate, Name: s.MapTopic, Suffix: "_updates", Types: []msg.Type{new(msg.OccupancyGridUpdate).Type()}},
		{Input: InputGoal, Name: "move_base_simple/goal", Types: []msg.Type{poseStampedType}},
		{Input: InputCancel, Name: "~cancel", Types: []msg.Type{new(msg.Empty).Type()}},
	}
	if s.PoseTopic != "" {
		topics = append(topics, Topic{Input: InputPose, Name: s.PoseTopic, Types: []msg.Type{poseStampedType, poseWithCovarianceType, odometryType}})
	}
	if s.KeepoutTopic != "" {
		topics = append(topics, Topic{Input: InputMask, Name: s.KeepoutTopic, Types: grids})
	}
	return topics
}

var (
	poseStampedType        = new(msg.PoseStamped).Type()
	poseWithCovarianceType = new(msg.PoseWithCovarianceStamped).Type()
	odometryType           = new(msg.Odometry).Type()
)
