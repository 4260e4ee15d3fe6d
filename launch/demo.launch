<?xml version="1.0"?>
<!-- The planner on the example map, with no robot. In RViz, "2D Pose Estimate" moves the start
     and "2D Nav Goal" sets the goal; the path is /gridstar/plan. -->
<launch>
  <arg name="map" default="$(find gridstar)/config/maps/warehouse.yaml" doc="The map file, by absolute path"/>
  <arg name="x" default="1.5" doc="The start's x, in metres"/>
  <arg name="y" default="1.5" doc="The start's y, in metres"/>
  <arg name="rviz" default="false" doc="Also start RViz"/>

  <node pkg="gridstar" type="gridstar" name="map_server" args="serve-map '$(arg map)'" output="screen" required="true"/>

  <node pkg="rostopic" type="rostopic" name="start"
        args="pub --latch initialpose geometry_msgs/PoseWithCovarianceStamped
              '{header: {frame_id: map}, pose: {pose: {position: {x: $(arg x), y: $(arg y)}, orientation: {w: 1}}}}'"/>

  <include file="$(find gridstar)/launch/gridstar.launch"/>
  <param name="gridstar/pose_topic" value="initialpose"/>

  <node if="$(arg rviz)" pkg="rviz" type="rviz" name="rviz" args="-d '$(find gridstar)/config/gridstar.rviz'"/>
</launch>
