package config

import (
	"gridstar/costmap"
	"gridstar/planner"
)

// setting is one entry of the schema, bound to its field in one Settings.
type setting struct {
	key   string
	value value
	doc   string
}

// section is a group of settings under a heading in the reference.
type section struct {
	title    string
	settings []setting
}

// schema binds every setting to its field of s. A setting's default is that field of Defaults.
func schema(s *Settings) []section {
	c, p := &s.Costmap, &s.Planner
	return []section{
		{"Robot", []setting{
			{"robot_radius", between(&c.RobotRadius, 0, 100), "Radius of a round robot, in metres."},
			{"footprint", polygon{&c.Footprint}, "Corners of the body in the base frame, in metres; wins over robot_radius."},
			{"footprint_padding", padding{between(&c.FootprintPadding, 0, 100).orAuto(costmap.AutoPadding)}, "Metres from the body to an obstacle cell's centre: half a cell covers its square, and the rest is margin; auto is half a cell and a margin of 0.05, or of an eighth of the body's width if that is less."},
			{"padding_at_least_auto", boolean{&c.PaddingAtLeastAuto}, "Raise a footprint_padding that is less than auto; a padding from move_base's files turns this on."},
		}},
		{"Costs", []setting{
			{"map_topic", requiredTopic(&s.MapTopic), "The OccupancyGrid topic that the node plans on; remapping applies to it."},
			{"inflation_radius", between(&c.InflationRadius, 0, 100).orAuto(costmap.AutoInflation), "How far from an obstacle its cost reaches, in metres; auto grows with the robot."},
			{"cost_scaling_factor", between(&c.CostScalingFactor, 0, 10_000), "How fast that cost decays, per metre; lower keeps paths farther from walls."},
			{"lethal_cost_threshold", between(&c.LethalCostThreshold, 1, 100), "The least occupancy that is an obstacle."},
			{"trinary_costmap", boolean{&c.Trinary}, "Treat occupancy below the threshold as free instead of as a graded cost."},
			{"map_is_costmap", boolean{&c.MapIsCostmap}, "The map is already inflated, as costmap_2d publishes it."},
			{"allow_unknown", boolean{&p.AllowUnknown}, "Let paths cross unknown cells."},
			{"unknown_cost", between(&p.UnknownCost, 0, int(costmap.MaxGraded)), "The cost of an unknown cell under allow_unknown."},
			{"inflate_around_unknown", unknownRule{c}, "Which unknown cells are obstacles, as the map's edge then is too: auto is areas of 0.15 m or more, or none under allow_unknown; true is all; false is none."},
		}},
		{"Site rules", []setting{
			{"keepout_mask", filePath{&s.KeepoutMask}, "A map file whose occupied cells the whole body stays out of."},
			{"keepout_topic", topicName(&s.KeepoutTopic), "An OccupancyGrid topic that is such a mask; the node plans nothing until it has arrived."},
			{"zones", filePath{&s.Zones}, "A GeoJSON file of keep-out, extra-cost and one-way polygons in map coordinates."},
			{"keepout_escape_distance", between(&p.KeepoutEscapeDistance, 0, planner.MaxKeepoutEscapeDistance), "How far a robot inside a keep-out may drive to leave it, in metres; 0 never leaves one."},
		}},
		{"Sensed obstacles", []setting{
			{"scan_topic", topicName(&s.ScanTopic), "A LaserScan topic that marks and clears obstacles."},
			{"obstacle_topic", topicName(&s.ObstacleTopic), "An OccupancyGrid topic, in any tf frame, whose cells of 100 are obstacles: a local costmap."},
			{"scan_range", between(&s.ScanRange, 0.1, 1000), "How far from the laser a return marks an obstacle, in metres."},
			{"obstacle_lifetime", between(&s.ObstacleLifetime, 0.1, day), "Seconds after which an obstacle that is no longer seen is forgotten."},
			{"sensor_timeout", between(&s.SensorTimeout, 0, day).orAuto(AutoSensorTimeout), "Seconds of silence on either topic that stop the robot; 0 is no limit; auto is 1 for scans and 3 for grids."},
			{"detour_patience", between(&s.DetourPatience, 0, day), "Seconds to wait for a sensed obstacle to go before taking a much longer way."},
		}},
		{"Search", []setting{
			{"algorithm", oneOf(&p.Algorithm, planner.Algorithms()...), "The search; each finds an optimal route, but not always the same one."},
			{"connectivity", oneOf(&p.Connectivity, 4, 8), "Neighbours of a cell."},
			{"heuristic", oneOf(&p.Heuristic, planner.Heuristics()...), "The estimate that guides the search; manhattan needs connectivity 4."},
			{"cost_travel_multiplier", between(&p.CostTravelMultiplier, 0, planner.MaxMultiplier), "Weight of cell costs against distance; 0 gives the shortest route."},
			{"landmarks", between(&p.Landmarks, 0, planner.MaxLandmarks).orAuto(planner.AutoLandmarks), "Number of distance tables that speed up repeated searches; 0 turns them off."},
			{"default_tolerance", between(&s.DefaultTolerance, 0, 1000), "How far from an unreachable goal a path may end, in metres."},
			{"max_planning_time", between(&s.MaxPlanningTime, 0, day), "Seconds after which a search gives up; 0 is no limit."},
			{"max_search_mb", between(&p.MaxSearchMB, 0, planner.MostSearchMB), "Megabytes after which a search gives up, beside the tables that follow the map's size; 0 is no limit."},
		}},
		{"The path", []setting{
			{"smooth", boolean{&p.Smooth}, "Smooth the grid route."},
			{"pose_spacing", between(&p.PoseSpacing, 0, planner.MaxPoseSpacing), "Distance between smoothed poses, in metres; 0 is one cell."},
			{"use_final_approach_orientation", boolean{&p.UseFinalApproachOrientation}, "End with the heading of travel instead of the goal's."},
			{"approach_distance", between(&p.ApproachDistance, -planner.MaxApproachDistance, planner.MaxApproachDistance), "For docks: the path's last metres run straight along the goal's heading; negative backs in."},
			{"escape", boolean{&p.Escape}, "Give a robot that starts too close to an obstacle a way out."},
		}},
		{"Vehicles", []setting{
			{"motion_model", oneOf(&p.MotionModel, planner.MotionModels()...), "grid turns on the spot; dubins is a car that only goes forward; reeds_shepp also reverses; omni also moves sideways."},
			{"reversing", oneOf(&p.Reversing, planner.Reversings()...), "When a grid robot may back up: never; needed, only to leave or enter a place with no room to turn; or freely, at reverse_penalty."},
			{"minimum_turning_radius", between(&p.MinimumTurningRadius, planner.MinTurningRadius, planner.MaxTurningRadius), "A car's tightest turn, at its base frame, in metres."},
			{"reverse_penalty", between(&p.ReversePenalty, 1, planner.MaxPenalty), "Reversing costs this many times as much as going forward."},
			{"direction_change_penalty", between(&p.DirectionChangePenalty, 0, planner.MaxPenalty).orAuto(planner.Auto), "Metres of travel that a change of direction counts as; auto is the largest of twice a car's length, three times its turning radius, and 0.5."},
			{"max_reverse_distance", between(&p.MaxReverseDistance, 0, planner.MaxPenalty).orAuto(planner.Auto), "Metres that a car backs up in one path, unless it finds no other way; auto is three times the larger of its length and turning radius; 0 is no limit."},
			{"one_direction_at_a_time", boolean{&p.OneDirectionAtATime}, "Publish a car's path only as far as its next change of direction."},
		}},
		{"Navigation", []setting{
			{"planner_frequency", between(&s.PlannerFrequency, 0, 1000), "Replans a second while a goal is active; 0 replans only when the path is blocked."},
			{"planner_patience", between(&s.PlannerPatience, 0, day), "Seconds of failed searches after which a goal ends as failed; 0 is for ever."},
			{"replan_margin", between(&s.ReplanMargin, 0, 1), "The share of its cost that another route must save to replace the current one."},
			{"xy_goal_tolerance", between(&s.XYGoalTolerance, 0, 1000), "Distance from the goal that counts as arrived, in metres."},
			{"yaw_goal_tolerance", between(&s.YawGoalTolerance, 0, 7), "Heading error that counts as arrived, in radians."},
		}},
		{"The robot's pose", []setting{
			{"robot_base_frame", frameName(&s.RobotBaseFrame), "The robot's frame in tf."},
			{"pose_topic", topicName(&s.PoseTopic).orBlank(), "A topic of PoseStamped, PoseWithCovarianceStamped or Odometry that replaces tf as the robot's pose."},
			{"transform_tolerance", between(&s.TransformTolerance, 0, day), "Seconds by which tf may lag behind a stamp."},
			{"pose_timeout", between(&s.PoseTimeout, 0, day).orAuto(AutoPoseTimeout), "Age in seconds at which the pose is stale; 0 is no limit; auto is 1, or transform_tolerance if that is more, for tf and odometry, and no limit for other pose topics."},
		}},
		{"Saved failures", []setting{
			{"failure_folder", folderPath{filePath{&s.FailureFolder}}, "Where the node saves a bag of each failed plan, for gridstar replay."},
			{"failure_folder_mb", fixed{between(&s.FailureFolderMB, 0.01, 1e6)}, "Megabytes that those bags may take together; the oldest are removed."},
		}},
	}
}

const day = 24 * 60 * 60 // seconds

// settingsOf returns the schema without its headings.
func settingsOf(s *Settings) []setting {
	var all []setting
	for _, section := range schema(s) {
		all = append(all, section.settings...)
	}
	return all
}
