# Every gridstar setting, at its default. Copy this file and keep the lines that you change.
# Use it with `gridstar node --config FILE` or `roslaunch gridstar gridstar.launch config:=FILE`.

# ---- Robot ----

# Radius of a round robot, in metres.
# Takes a number from 0 to 100.
robot_radius: 0.22

# Corners of the body in the base frame, in metres; wins over robot_radius.
# Takes three or more corners, [[x, y], ...], or [] for none.
footprint: []

# Metres from the body to an obstacle cell's centre: half a cell covers its square, and the rest is margin; auto is half a cell and a margin of 0.05, or of an eighth of the body's width if that is less.
# Takes half_cell, auto or a number from 0 to 100.
footprint_padding: auto

# Raise a footprint_padding that is less than auto; a padding from move_base's files turns this on.
# Takes true or false.
padding_at_least_auto: false

# ---- Costs ----

# The OccupancyGrid topic that the node plans on; remapping applies to it.
# Takes a topic name.
map_topic: "map"

# How far from an obstacle its cost reaches, in metres; auto grows with the robot.
# Takes auto or a number from 0 to 100.
inflation_radius: auto

# How fast that cost decays, per metre; lower keeps paths farther from walls.
# Takes a number from 0 to 10000.
cost_scaling_factor: 10

# The least occupancy that is an obstacle.
# Takes a whole number from 1 to 100.
lethal_cost_threshold: 65

# Treat occupancy below the threshold as free instead of as a graded cost.
# Takes true or false.
trinary_costmap: false

# The map is already inflated, as costmap_2d publishes it.
# Takes true or false.
map_is_costmap: false

# Let paths cross unknown cells.
# Takes true or false.
allow_unknown: false

# The cost of an unknown cell under allow_unknown.
# Takes a whole number from 0 to 252.
unknown_cost: 252

# Which unknown cells are obstacles, as the map's edge then is too: auto is areas of 0.15 m or more, or none under allow_unknown; true is all; false is none.
# Takes auto, true or false.
inflate_around_unknown: auto

# ---- Site rules ----

# A map file whose occupied cells the whole body stays out of.
# Takes a file's path, or "" for none.
keepout_mask: ""

# An OccupancyGrid topic that is such a mask; the node plans nothing until it has arrived.
# Takes a topic name, or "" for none.
keepout_topic: ""

# A GeoJSON file of keep-out, extra-cost and one-way polygons in map coordinates.
# Takes a file's path, or "" for none.
zones: ""

# How far a robot inside a keep-out may drive to leave it, in metres; 0 never leaves one.
# Takes a number from 0 to 20.
keepout_escape_distance: 0

# ---- Sensed obstacles ----

# A LaserScan topic that marks and clears obstacles.
# Takes a topic name, or "" for none.
scan_topic: ""

# An OccupancyGrid topic, in any tf frame, whose cells of 100 are obstacles: a local costmap.
# Takes a topic name, or "" for none.
obstacle_topic: ""

# How far from the laser a return marks an obstacle, in metres.
# Takes a number from 0.1 to 1000.
scan_range: 10

# Seconds after which an obstacle that is no longer seen is forgotten.
# Takes a number from 0.1 to 86400.
obstacle_lifetime: 30

# Seconds of silence on either topic that stop the robot; 0 is no limit; auto is 1 for scans and 3 for grids.
# Takes auto or a number from 0 to 86400.
sensor_timeout: auto

# Seconds to wait for a sensed obstacle to go before taking a much longer way.
# Takes a number from 0 to 86400.
detour_patience: 10

# ---- Search ----

# The search; each finds an optimal route, but not always the same one.
# Takes auto, tiled, classic or jps.
algorithm: auto

# Neighbours of a cell.
# Takes 4 or 8.
connectivity: 8

# The estimate that guides the search; manhattan needs connectivity 4.
# Takes auto, manhattan, octile, chebyshev, euclidean or none.
heuristic: auto

# Weight of cell costs against distance; 0 gives the shortest route.
# Takes a number from 0 to 1000000.
cost_travel_multiplier: 2

# Number of distance tables that speed up repeated searches; 0 turns them off.
# Takes auto or a whole number from 0 to 16.
landmarks: auto

# How far from an unreachable goal a path may end, in metres.
# Takes a number from 0 to 1000.
default_tolerance: 0

# Seconds after which a search gives up; 0 is no limit.
# Takes a number from 0 to 86400.
max_planning_time: 5

# Megabytes after which a search gives up, beside the tables that follow the map's size; 0 is no limit.
# Takes a number from 0 to 2000.
max_search_mb: 128

# ---- The path ----

# Smooth the grid route.
# Takes true or false.
smooth: true

# Distance between smoothed poses, in metres; 0 is one cell.
# Takes a number from 0 to 1000.
pose_spacing: 0

# End with the heading of travel instead of the goal's.
# Takes true or false.
use_final_approach_orientation: false

# For docks: the path's last metres run straight along the goal's heading; negative backs in.
# Takes a number from -100 to 100.
approach_distance: 0

# Give a robot that starts too close to an obstacle a way out.
# Takes true or false.
escape: true

# ---- Vehicles ----

# grid turns on the spot; dubins is a car that only goes forward; reeds_shepp also reverses; omni also moves sideways.
# Takes grid, dubins, reeds_shepp or omni.
motion_model: grid

# When a grid robot may back up: never; needed, only to leave or enter a place with no room to turn; or freely, at reverse_penalty.
# Takes never, needed or freely.
reversing: needed

# A car's tightest turn, at its base frame, in metres.
# Takes a number from 0.01 to 100.
minimum_turning_radius: 0.4

# Reversing costs this many times as much as going forward.
# Takes a number from 1 to 1000.
reverse_penalty: 2

# Metres of travel that a change of direction counts as; auto is the largest of twice a car's length, three times its turning radius, and 0.5.
# Takes auto or a number from 0 to 1000.
direction_change_penalty: auto

# Metres that a car backs up in one path, unless it finds no other way; auto is three times the larger of its length and turning radius; 0 is no limit.
# Takes auto or a number from 0 to 1000.
max_reverse_distance: auto

# Publish a car's path only as far as its next change of direction.
# Takes true or false.
one_direction_at_a_time: false

# ---- Navigation ----

# Replans a second while a goal is active; 0 replans only when the path is blocked.
# Takes a number from 0 to 1000.
planner_frequency: 1

# Seconds of failed searches after which a goal ends as failed; 0 is for ever.
# Takes a number from 0 to 86400.
planner_patience: 30

# The share of its cost that another route must save to replace the current one.
# Takes a number from 0 to 1.
replan_margin: 0.05

# Distance from the goal that counts as arrived, in metres.
# Takes a number from 0 to 1000.
xy_goal_tolerance: 0.1

# Heading error that counts as arrived, in radians.
# Takes a number from 0 to 7.
yaw_goal_tolerance: 0.1

# ---- The robot's pose ----

# The robot's frame in tf.
# Takes a frame name.
robot_base_frame: "base_link"

# A topic of PoseStamped, PoseWithCovarianceStamped or Odometry that replaces tf as the robot's pose.
# Takes a topic name, or "" for none.
pose_topic: ""

# Seconds by which tf may lag behind a stamp.
# Takes a number from 0 to 86400.
transform_tolerance: 0.3

# Age in seconds at which the pose is stale; 0 is no limit; auto is 1, or transform_tolerance if that is more, for tf and odometry, and no limit for other pose topics.
# Takes auto or a number from 0 to 86400.
pose_timeout: auto

# ---- Saved failures ----

# Where the node saves a bag of each failed plan, for gridstar replay.
# Takes a folder's path without ~, or "" for none.
failure_folder: ""

# Megabytes that those bags may take together; the oldest are removed.
# Takes a number from 0.01 to 1000000.
failure_folder_mb: 100
