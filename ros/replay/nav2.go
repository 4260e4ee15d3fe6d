package replay

import (
	"fmt"
	"math"
	"path"
	"slices"

	"gridstar/config"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// The topics of a Nav2 robot, before they are resolved.
const (
	nav2Goal    = "goal_pose"
	nav2Plan    = "plan"
	nav2Pose    = "amcl_pose"
	nav2Costmap = "global_costmap/costmap"
)

// sameGoal is how far, in metres, the end of a path may move and still be that goal's: Nav2's stock xy_goal_tolerance.
const sameGoal = 0.25

// hasROS2 reports whether ROS 2 recorded messages like m on a topic.
func hasROS2(b *bag.Reader, topic string, m msg.Message) bool {
	wanted := carries(topic, m)
	return slices.ContainsFunc(b.Topics(), func(t bag.Topic) bool { return t.Encoding == msg.CDR && wanted(t.Connection) })
}

// lacks reports whether the bag has nothing on one of the node's topics, and the user has not remapped it.
func (r *Replay) lacks(name string) bool {
	topic := r.options.Names.Resolve(name)
	unmapped := name
	if !path.IsAbs(name) {
		unmapped = path.Join(path.Dir(r.options.Names.Name()), name)
	}
	return topic == unmapped && !slices.ContainsFunc(r.bag.Topics(), func(t bag.Topic) bool { return topicOf(t.Connection) == topic })
}

// useNav2Topics changes the settings so that a bag with no map or no tf takes Nav2's costmap or AMCL's pose.
func (r *Replay) useNav2Topics() {
	s, resolve := &r.options.Settings, r.options.Names.Resolve
	if s.MapTopic == config.Defaults().MapTopic && r.lacks(s.MapTopic) && hasROS2(r.bag, resolve(nav2Costmap), new(msg.OccupancyGrid)) {
		r.notes = append(r.notes, fmt.Sprintf("the bag has no %s; planning on %s with map_is_costmap", resolve(s.MapTopic), resolve(nav2Costmap)))
		s.MapTopic, s.Costmap.MapIsCostmap = nav2Costmap, true
	}
	if s.PoseTopic == "" && r.lacks("/tf") && hasROS2(r.bag, resolve(nav2Pose), new(msg.PoseWithCovarianceStamped)) {
		r.notes = append(r.notes, "the bag has no /tf; taking the robot's pose from "+resolve(nav2Pose))
		s.PoseTopic = nav2Pose
	}
}

// goalTopic returns the node's own topic of goals or, in a ROS 2 bag that lacks it, Nav2's.
func (r *Replay) goalTopic() string {
	if r.lacks(bridge.GoalTopic) && slices.ContainsFunc(r.bag.Topics(), func(t bag.Topic) bool { return t.Encoding != msg.ROS1 }) {
		return nav2Goal
	}
	return bridge.GoalTopic
}

// takeGoalsFromPlans adds a goal wherever one of Nav2's paths ends away from the goal before it.
// Nav2 gets most goals through an action, whose requests are not on any topic.
func (r *Replay) takeGoalsFromPlans() error {
	topic := r.options.Names.Resolve(nav2Plan)
	if !r.lacks(bridge.GoalTopic) || !hasROS2(r.bag, topic, new(msg.Path)) {
		return nil
	}
	var goal msg.Pose
	for m, err := range r.bag.Messages(carries(topic, new(msg.Path))) {
		if err != nil {
			return err
		}
		var plan msg.Path
		if err := m.Decode(&plan); err != nil {
			return messageError(m, err)
		}
		if len(plan.Poses) == 0 {
			continue
		}
		end := plan.Poses[len(plan.Poses)-1].Pose
		moved := math.Hypot(end.Position.X-goal.Position.X, end.Position.Y-goal.Position.Y)
		if len(r.goals) == 0 || moved > sameGoal {
			goal = end
			r.addGoal(m.Time, plan.Header.FrameID, goal)
		}
	}
	r.notes = append(r.notes, "the bag has no goals; taking them from the ends of the paths on "+topic)
	return nil
}
