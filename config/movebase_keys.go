package config

import (
	"regexp"
	"strings"
)

// moveBaseKeys are the keys of move_base, costmap_2d and the common planners that are no setting here.
// Any of them marks its file as move_base's.
var moveBaseKeys = strings.Fields(`
	base_global_planner base_local_planner recovery_behaviors recovery_behavior_enabled controller_frequency
	controller_patience max_planning_retries conservative_reset_dist clearing_rotation_allowed
	clearing_radius shutdown_costmaps oscillation_timeout oscillation_distance make_plan_clear_costmap
	make_plan_add_unreachable_goal restore_defaults

	plugins global_frame update_frequency publish_frequency rolling_window static_map origin_x origin_y
	always_send_full_costmap footprint_topic published_footprint_topic map_type track_unknown_space
	unknown_cost_value use_maximum first_map_only subscribe_to_updates inflate_unknown
	inscribed_radius circumscribed_radius

	observation_sources obstacle_range raytrace_range max_obstacle_height min_obstacle_height combination_method
	footprint_clearing_enabled origin_z z_resolution z_voxels unknown_threshold mark_threshold publish_voxel_map

	visualize_potential planner_window_x planner_window_y use_dijkstra use_quadratic use_grid_path
	old_navfn_behavior outline_map lethal_cost neutral_cost cost_factor publish_potential publish_scale
	orientation_mode orientation_window_size planner_costmap_publish_frequency

	meter_scoring latch_xy_goal_tolerance holonomic_robot max_vel_x min_vel_x acc_lim_x sim_time`)

// commonWords are costmap_2d's keys too, but other files have them as well, such as a map's.
var commonWords = []string{"resolution", "width", "height", "enabled"}

var (
	// moveBaseSection matches a key in one of the costmaps or in a planner's section.
	moveBaseSection = regexp.MustCompile(`^((global|local)_costmap|NavfnROS|\w+Planner(ROS)?)/`)
	// moveBaseNode matches the section that rosparam dump puts all of move_base's keys in.
	moveBaseNode = regexp.MustCompile(`^move_base(_node)?/`)
	// wrapperSection matches a key in a section that stands for a whole node.
	wrapperSection = regexp.MustCompile(`^gridstar/|/global_costmap/`)
)

// Where move_base looks when it is told nothing else.
const (
	globalCostmap        = "global_costmap/"
	defaultGlobalPlanner = "NavfnROS"
	defaultLocalPlanner  = "TrajectoryPlannerROS"
	moveBaseRadius       = 0.46
)

// The settings that each kind of section supplies.
var (
	staticKeys    = []string{"map_topic", "lethal_cost_threshold", "trinary_costmap"}
	inflationKeys = []string{"inflation_radius", "cost_scaling_factor"}
	plannerKeys   = []string{"allow_unknown", "default_tolerance"}
	// costmap_2d copies these from a costmap over those of its layers.
	copiedToLayers = []string{"inflation_radius", "cost_scaling_factor", "lethal_cost_threshold", "map_topic"}
)
