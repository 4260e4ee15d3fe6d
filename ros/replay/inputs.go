package replay

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// SettingsTopic is where a bag may hold the settings that it was made with, as YAML in a std_msgs/String.
const SettingsTopic = "/gridstar/settings"

const maxSettingsSize = 1 << 20 // bytes

// Settings returns the text of the bag's first message on SettingsTopic, or nil if there is none.
func Settings(b *bag.Reader) ([]byte, error) {
	var text msg.String
	if found, err := readFirst(b, SettingsTopic, &text); !found {
		return nil, err
	}
	if len(text.Data) > maxSettingsSize {
		return nil, fmt.Errorf("the settings on %s are over the limit of %d MiB", SettingsTopic, maxSettingsSize>>20)
	}
	return []byte(text.Data), nil
}

// readFirst decodes the first message of m's type on a topic, and reports whether it could.
func readFirst(b *bag.Reader, topic string, m msg.Message) (bool, error) {
	for first, err := range b.Messages(func(c *bag.Connection) bool { return topicOf(c) == topic && c.Type.Name == m.Type().Name }) {
		if err == nil && first.Decode(m) != nil {
			err = errors.New("the message on " + topic + " is malformed")
		}
		return err == nil, err
	}
	return false, nil
}

// topicOf returns the name that rosbag play would publish a connection under.
func topicOf(c *bag.Connection) string { return path.Join("/", c.Topic) }

// typeIn returns which of the types a connection carries, by its sum: tf/tfMessage is a tf2_msgs/TFMessage.
func typeIn(c *bag.Connection, types []msg.Type) (name string, ok bool) {
	for _, t := range types {
		if t.MD5 == c.Type.MD5 {
			return t.Name, true
		}
	}
	return "", false
}

// carries returns a test for connections that bring a topic with messages like m.
func carries(topic string, m msg.Message) func(*bag.Connection) bool {
	return func(c *bag.Connection) bool { return topicOf(c) == topic && c.Type.MD5 == m.Type().MD5 }
}

// topicsOfType lists the bag's topics that carry one of the types.
func topicsOfType(b *bag.Reader, types ...msg.Type) []string {
	var names []string
	for _, t := range b.Topics() {
		if _, ok := typeIn(t.Connection, types); ok {
			names = append(names, topicOf(t.Connection))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// printable escapes what a terminal would act on.
func printable(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func listTopics(names []string) string {
	const most = 12
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", listTopics(names[:most]), len(names)-most)
	}
	return printable(strings.Join(names, ", "))
}

func (r *Replay) feeds(c *bag.Connection, input bridge.Input) bool {
	return slices.ContainsFunc(r.inputs[c], func(f bridge.Frame) bool { return f.Input == input })
}

// connect matches the bag's connections to the bridge's inputs, and checks that nothing needed is missing.
func (r *Replay) connect() error {
	r.inputs = map[*bag.Connection][]bridge.Frame{}
	topics, present := map[bridge.Input]bridge.Topic{}, map[bridge.Input]bool{}
	recorded, lacksGoals := r.bag.Topics(), len(r.options.Goals) == 0
	for _, topic := range bridge.Topics(r.options.Settings) {
		if topic.Input == bridge.InputGoal {
			topic.Name = r.goalTopic()
		}
		topic.Name = topic.Resolve(r.options.Names.Resolve)
		topics[topic.Input] = topic
		for _, t := range recorded {
			if topicOf(t.Connection) != topic.Name {
				continue
			}
			if err := t.Encoding.Check(); err != nil {
				return fmt.Errorf("%s: %w", topic.Name, err)
			}
			if name, ok := typeIn(t.Connection, topic.Types); ok {
				r.inputs[t.Connection] = append(r.inputs[t.Connection], bridge.Frame{Input: topic.Input, Type: name, Encoding: t.Encoding})
				present[topic.Input] = true
				lacksGoals = lacksGoals && !topic.Input.IsGoal()
			} else {
				r.ignored = append(r.ignored, fmt.Sprintf("ignoring the %s on %s, which is of the wrong type", printable(t.Type.Name), topic.Name))
			}
		}
	}
	if lacksGoals {
		if err := r.takeGoalsFromPlans(); err != nil {
			return err
		}
	}
	var problems []string
	missing := func(what, where, fix string, types []msg.Type) {
		problems = append(problems, fmt.Sprintf("no %s on %s: give %s (fitting topics: %s)", what, where, fix, listTopics(topicsOfType(r.bag, types...))))
	}
	if t := topics[bridge.InputMap]; !present[t.Input] {
		missing("map", t.Name, "map:=TOPIC", t.Types)
	}
	if t, set := topics[bridge.InputPose]; set && !present[t.Input] {
		missing("pose", t.Name, "--set pose_topic=TOPIC", t.Types)
	} else if !set && !present[bridge.InputTF] && !present[bridge.InputStaticTF] {
		missing("pose", topics[bridge.InputTF].Name, "--set pose_topic=TOPIC or /tf:=TOPIC", []msg.Type{
			new(msg.PoseStamped).Type(), new(msg.PoseWithCovarianceStamped).Type(), new(msg.Odometry).Type(), new(msg.TFMessage).Type(),
		})
	}
	if t := topics[bridge.InputGoal]; lacksGoals && len(r.goals) == 0 {
		missing("goal", t.Name, "--goal X,Y or move_base_simple/goal:=TOPIC", t.Types)
	}
	if t, set := topics[bridge.InputMask]; set && !present[t.Input] {
		missing("keep-out mask", t.Name, "--set keepout_topic=TOPIC", t.Types)
	}
	if t, set := topics[bridge.InputScan]; set && !present[t.Input] {
		missing("scan", t.Name, "--set scan_topic=TOPIC", t.Types)
	}
	if t, set := topics[bridge.InputObstacles]; set && !present[t.Input] {
		missing("obstacle grid", t.Name, "--set obstacle_topic=TOPIC", t.Types)
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(append(problems, r.ignored...), "; "))
	}
	return nil
}
