<?xml version="1.0"?>
<!-- Makes gridstar move_base's global planner. Include it after the move_base node, in the same
     namespace: of two values for a parameter, roslaunch keeps the later. -->
<launch>
  <arg name="move_base" default="move_base" doc="The move_base node's name"/>
  <arg name="name" default="gridstar" doc="The gridstar node's name"/>
  <arg name="config" default="" doc="A file of further gridstar settings, by absolute path"/>
  <arg name="patches" default="false" doc="Send only the changed part of the costmap: less traffic, but move_base may drop a patch"/>

  <group ns="$(arg move_base)">
    <param name="base_global_planner" value="gridstar_nav_core/GridstarPlanner"/>
    <param name="GridstarPlanner/service" value="$(arg name)/make_plan"/>
    <!-- The costmap is published at most once per update, so the highest rate means after every update. -->
    <param name="global_costmap/publish_frequency" value="100.0"/>
    <param name="global_costmap/always_send_full_costmap" value="$(eval not arg('patches'))"/>
  </group>

  <node pkg="gridstar" type="gridstar" name="$(arg name)" args="node" output="screen" clear_params="true" respawn="true" respawn_delay="1"
        launch-prefix="'$(dirname)/../scripts/with_move_base_settings' $(arg move_base)">
    <rosparam if="$(eval config != '')" command="load" file="$(arg config)"/>
    <param name="map_is_costmap" value="true"/>
    <remap from="map" to="$(arg move_base)/global_costmap/costmap"/>
    <remap from="map_updates" to="$(arg move_base)/global_costmap/costmap_updates"/>
    <!-- Goals are move_base's. -->
    <remap from="move_base_simple/goal" to="~goal"/>
  </node>
</launch>
