# A small car, 0.8 m long and 0.4 m wide. Its base frame is in the middle of the rear axle.
motion_model: reeds_shepp      # dubins if it must not reverse
minimum_turning_radius: 0.8    # wheelbase / tan(full lock), and a tenth more so that the follower can correct
footprint: [[0.65, 0.2], [-0.15, 0.2], [-0.15, -0.2], [0.65, -0.2]]
footprint_padding: 0.05

inflation_radius: 0.8
cost_scaling_factor: 4.0

reverse_penalty: 2.0
direction_change_penalty: 0.5
one_direction_at_a_time: false # true for a follower that cannot handle a cusp

xy_goal_tolerance: 0.15
yaw_goal_tolerance: 0.2
