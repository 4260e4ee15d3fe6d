<?xml version="1.0"?>
<!-- An ordinary move_base set-up, switched to gridstar by the include or by one parameter. -->
<launch>
  <arg name="include" default="true"/>
  <arg name="config" default=""/>
  <param name="use_sim_time" value="true"/>
  <node pkg="move_base" type="move_base" name="move_base" output="screen" required="true">
    <rosparam>
      base_global_planner: navfn/NavfnROS
      controller_frequency: 5
      planner_frequency: 1
      planner_patience: 100
      recovery_behaviors: []
      recovery_behavior_enabled: false
      make_plan_clear_costmap: false
      TrajectoryPlannerROS: {holonomic_robot: false, meter_scoring: true, max_vel_x: 0.4, vx_samples: 2, vtheta_samples: 7,
                             sim_granularity: 0.1, angular_sim_granularity: 0.2, sim_time: 1.5, goal_distance_bias: 1.0, occdist_scale: 0,
                             xy_goal_tolerance: 0.2, yaw_goal_tolerance: 3.2}
      global_costmap:
        global_frame: map
        robot_radius: 0.3
        transform_tolerance: 5
        track_unknown_space: true
        plugins:
          - {name: static, type: "costmap_2d::StaticLayer"}
          - &amp;sensed {name: sensed, type: "costmap_2d::ObstacleLayer"}
          - &amp;inflation {name: inflation, type: "costmap_2d::InflationLayer"}
        sensed: &amp;laser
          observation_sources: scan
          scan: {data_type: LaserScan, topic: /scan, marking: true, clearing: true, obstacle_range: 4, raytrace_range: 5}
      local_costmap:
        global_frame: map
        robot_radius: 0.3
        transform_tolerance: 5
        rolling_window: true
        resolution: 0.05
        footprint_padding: 0.05
        width: 3
        height: 3
        plugins: [*sensed, *inflation]
        sensed: *laser
    </rosparam>
  </node>
  <param unless="$(arg include)" name="move_base/base_global_planner" value="gridstar_nav_core/GridstarPlanner"/>
  <include if="$(arg include)" file="$(find gridstar_nav_core)/launch/planner.launch">
    <arg name="config" value="$(arg config)"/>
  </include>
</launch>
