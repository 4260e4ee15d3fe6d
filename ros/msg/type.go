// Package msg holds the ROS 1 message types that gridstar uses, with their wire codecs. Those that ROS 2 has too
// can also be decoded from CDR: see [Encoding].
// Decoding checks every length against the bytes that remain before it allocates.
package msg

import (
	"crypto/md5" //nolint:gosec // ROS 1 identifies a type by its MD5 sum.
	"fmt"
	"slices"
	"strings"
)

// Message is a ROS 1 message. Pointers to this package's message structs implement it.
type Message interface {
	// Type describes the message's type. It may be called on a nil pointer.
	Type() Type
	// Encode appends the message's wire form, with no length prefix, to buf.
	Encode(buf []byte) []byte
	// Decode replaces the message with the one in data. A grid's cells alias data.
	Decode(data []byte) error
}

// Type is what a connection header says about a message type.
type Type struct {
	Name       string // such as "nav_msgs/Path"
	MD5        string
	Definition string // the fields, then those of every type used, as gendeps writes them
}

// ServiceType is what a connection header says about a service type.
type ServiceType struct{ Name, MD5 string }

// The service types.
var (
	GetPlan     = newServiceType("nav_msgs/GetPlan")
	GetMap      = newServiceType("nav_msgs/GetMap")
	Reconfigure = newServiceType("dynamic_reconfigure/Reconfigure")
	Trigger     = newServiceType("std_srvs/Trigger")
)

// definitions lists each type's constants, then its fields. Types that are not built in carry their package.
var definitions = map[string][]string{
	"std_msgs/Header":    {"uint32 seq", "time stamp", "string frame_id"},
	"std_msgs/Empty":     {},
	"std_msgs/String":    {"string data"},
	"std_msgs/ColorRGBA": {"float32 r", "float32 g", "float32 b", "float32 a"},

	"std_srvs/TriggerRequest":  {},
	"std_srvs/TriggerResponse": {"bool success", "string message"},

	"rosgraph_msgs/Clock": {"time clock"},
	"rosgraph_msgs/Log": {
		"byte DEBUG=1", "byte INFO=2", "byte WARN=4", "byte ERROR=8", "byte FATAL=16",
		"std_msgs/Header header", "byte level", "string name", "string msg", "string file", "string function",
		"uint32 line", "string[] topics",
	},

	"diagnostic_msgs/KeyValue": {"string key", "string value"},
	"diagnostic_msgs/DiagnosticStatus": {
		"byte OK=0", "byte WARN=1", "byte ERROR=2", "byte STALE=3",
		"byte level", "string name", "string message", "string hardware_id", "diagnostic_msgs/KeyValue[] values",
	},
	"diagnostic_msgs/DiagnosticArray": {"std_msgs/Header header", "diagnostic_msgs/DiagnosticStatus[] status"},

	"dynamic_reconfigure/BoolParameter":       {"string name", "bool value"},
	"dynamic_reconfigure/IntParameter":        {"string name", "int32 value"},
	"dynamic_reconfigure/StrParameter":        {"string name", "string value"},
	"dynamic_reconfigure/DoubleParameter":     {"string name", "float64 value"},
	"dynamic_reconfigure/GroupState":          {"string name", "bool state", "int32 id", "int32 parent"},
	"dynamic_reconfigure/ParamDescription":    {"string name", "string type", "uint32 level", "string description", "string edit_method"},
	"dynamic_reconfigure/Group":               {"string name", "string type", "dynamic_reconfigure/ParamDescription[] parameters", "int32 parent", "int32 id"},
	"dynamic_reconfigure/ReconfigureRequest":  {"dynamic_reconfigure/Config config"},
	"dynamic_reconfigure/ReconfigureResponse": {"dynamic_reconfigure/Config config"},
	"dynamic_reconfigure/Config": {
		"dynamic_reconfigure/BoolParameter[] bools", "dynamic_reconfigure/IntParameter[] ints", "dynamic_reconfigure/StrParameter[] strs",
		"dynamic_reconfigure/DoubleParameter[] doubles", "dynamic_reconfigure/GroupState[] groups",
	},
	"dynamic_reconfigure/ConfigDescription": {
		"dynamic_reconfigure/Group[] groups", "dynamic_reconfigure/Config max", "dynamic_reconfigure/Config min", "dynamic_reconfigure/Config dflt",
	},

	"geometry_msgs/Point":                     {"float64 x", "float64 y", "float64 z"},
	"geometry_msgs/Vector3":                   {"float64 x", "float64 y", "float64 z"},
	"geometry_msgs/Quaternion":                {"float64 x", "float64 y", "float64 z", "float64 w"},
	"geometry_msgs/Pose":                      {"geometry_msgs/Point position", "geometry_msgs/Quaternion orientation"},
	"geometry_msgs/PoseStamped":               {"std_msgs/Header header", "geometry_msgs/Pose pose"},
	"geometry_msgs/PoseArray":                 {"std_msgs/Header header", "geometry_msgs/Pose[] poses"},
	"geometry_msgs/PoseWithCovariance":        {"geometry_msgs/Pose pose", "float64[36] covariance"},
	"geometry_msgs/PoseWithCovarianceStamped": {"std_msgs/Header header", "geometry_msgs/PoseWithCovariance pose"},
	"geometry_msgs/Twist":                     {"geometry_msgs/Vector3 linear", "geometry_msgs/Vector3 angular"},
	"geometry_msgs/TwistWithCovariance":       {"geometry_msgs/Twist twist", "float64[36] covariance"},
	"geometry_msgs/Transform":                 {"geometry_msgs/Vector3 translation", "geometry_msgs/Quaternion rotation"},
	"geometry_msgs/TransformStamped":          {"std_msgs/Header header", "string child_frame_id", "geometry_msgs/Transform transform"},

	"sensor_msgs/LaserScan": {
		"std_msgs/Header header", "float32 angle_min", "float32 angle_max", "float32 angle_increment", "float32 time_increment",
		"float32 scan_time", "float32 range_min", "float32 range_max", "float32[] ranges", "float32[] intensities",
	},

	"actionlib_msgs/GoalID": {"time stamp", "string id"},
	"actionlib_msgs/GoalStatus": {
		"actionlib_msgs/GoalID goal_id", "uint8 status",
		"uint8 PENDING=0", "uint8 ACTIVE=1", "uint8 PREEMPTED=2", "uint8 SUCCEEDED=3", "uint8 ABORTED=4", "uint8 REJECTED=5",
		"uint8 PREEMPTING=6", "uint8 RECALLING=7", "uint8 RECALLED=8", "uint8 LOST=9",
		"string text",
	},
	"actionlib_msgs/GoalStatusArray": {"std_msgs/Header header", "actionlib_msgs/GoalStatus[] status_list"},

	"move_base_msgs/MoveBaseGoal":           {"geometry_msgs/PoseStamped target_pose"},
	"move_base_msgs/MoveBaseFeedback":       {"geometry_msgs/PoseStamped base_position"},
	"move_base_msgs/MoveBaseResult":         {},
	"move_base_msgs/MoveBaseActionGoal":     {"std_msgs/Header header", "actionlib_msgs/GoalID goal_id", "move_base_msgs/MoveBaseGoal goal"},
	"move_base_msgs/MoveBaseActionFeedback": {"std_msgs/Header header", "actionlib_msgs/GoalStatus status", "move_base_msgs/MoveBaseFeedback feedback"},
	"move_base_msgs/MoveBaseActionResult":   {"std_msgs/Header header", "actionlib_msgs/GoalStatus status", "move_base_msgs/MoveBaseResult result"},

	"tf2_msgs/TFMessage": {"geometry_msgs/TransformStamped[] transforms"},

	"nav_msgs/Odometry": {
		"std_msgs/Header header", "string child_frame_id",
		"geometry_msgs/PoseWithCovariance pose", "geometry_msgs/TwistWithCovariance twist",
	},
	"nav_msgs/MapMetaData":     {"time map_load_time", "float32 resolution", "uint32 width", "uint32 height", "geometry_msgs/Pose origin"},
	"nav_msgs/OccupancyGrid":   {"std_msgs/Header header", "nav_msgs/MapMetaData info", "int8[] data"},
	"nav_msgs/Path":            {"std_msgs/Header header", "geometry_msgs/PoseStamped[] poses"},
	"nav_msgs/GetPlanRequest":  {"geometry_msgs/PoseStamped start", "geometry_msgs/PoseStamped goal", "float32 tolerance"},
	"nav_msgs/GetPlanResponse": {"nav_msgs/Path plan"},
	"nav_msgs/GetMapRequest":   {},
	"nav_msgs/GetMapResponse":  {"nav_msgs/OccupancyGrid map"},

	"visualization_msgs/MarkerArray": {"visualization_msgs/Marker[] markers"},
	"visualization_msgs/Marker": {
		"uint8 ARROW=0", "uint8 CUBE=1", "uint8 SPHERE=2", "uint8 CYLINDER=3", "uint8 LINE_STRIP=4", "uint8 LINE_LIST=5",
		"uint8 CUBE_LIST=6", "uint8 SPHERE_LIST=7", "uint8 POINTS=8", "uint8 TEXT_VIEW_FACING=9", "uint8 MESH_RESOURCE=10",
		"uint8 TRIANGLE_LIST=11", "uint8 ADD=0", "uint8 MODIFY=0", "uint8 DELETE=2", "uint8 DELETEALL=3",
		"std_msgs/Header header", "string ns", "int32 id", "int32 type", "int32 action", "geometry_msgs/Pose pose",
		"geometry_msgs/Vector3 scale", "std_msgs/ColorRGBA color", "duration lifetime", "bool frame_locked",
		"geometry_msgs/Point[] points", "std_msgs/ColorRGBA[] colors", "string text", "string mesh_resource",
		"bool mesh_use_embedded_materials",
	},

	"map_msgs/OccupancyGridUpdate": {"std_msgs/Header header", "int32 x", "int32 y", "uint32 width", "uint32 height", "int8[] data"},
}

var types = func() map[string]Type {
	all := make(map[string]Type, len(definitions))
	for name := range definitions {
		all[name] = Type{Name: name, MD5: sum(sumText(name)), Definition: fullText(name)}
	}
	return all
}()

func newServiceType(name string) ServiceType {
	return ServiceType{Name: name, MD5: sum(sumText(name+"Request") + sumText(name+"Response"))}
}

func sum(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) } //nolint:gosec // See the import.

// nestedField splits a definition's line, and reports whether the field is itself a message or an array of them.
func nestedField(line string) (typeName, field string, nested bool) {
	typeName, field, _ = strings.Cut(line, " ")
	return strings.TrimSuffix(typeName, "[]"), field, strings.Contains(typeName, "/")
}

// sumText returns the text that a type's MD5 sum is taken of: its lines, constants first, each nested type replaced by its own sum.
func sumText(name string) string {
	var constants, fields []string
	for _, line := range definitions[name] {
		switch typeName, field, nested := nestedField(line); {
		case strings.Contains(field, "="):
			constants = append(constants, line)
		case nested:
			fields = append(fields, sum(sumText(typeName))+" "+field)
		default:
			fields = append(fields, line)
		}
	}
	return strings.Join(slices.Concat(constants, fields), "\n")
}

func fullText(name string) string {
	var text strings.Builder
	for i, used := range appendUsed(nil, name) {
		if i > 0 {
			text.WriteString("\n" + strings.Repeat("=", 80) + "\nMSG: " + used + "\n")
		}
		for _, line := range definitions[used] {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// appendUsed appends name and then, depth first, the types that it uses, each once.
func appendUsed(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	names = append(names, name)
	for _, line := range definitions[name] {
		if typeName, _, nested := nestedField(line); nested {
			names = appendUsed(names, typeName)
		}
	}
	return names
}
