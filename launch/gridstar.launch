<?xml version="1.0"?>
<!-- The planner, for a robot that already has a map and localisation. -->
<launch>
  <arg name="name" default="gridstar" doc="The node's name"/>
  <arg name="config" default="$(find gridstar)/config/gridstar.yaml" doc="The settings file, by absolute path"/>
  <arg name="map_topic" default="map" doc="Occupancy grid to plan on"/>
  <arg name="goal_topic" default="move_base_simple/goal" doc="Where goals arrive"/>
  <arg name="plan_topic" default="~plan" doc="Where the path is published"/>
  <arg name="keepout_topic" default="" doc="Occupancy grid of keep-outs; nothing is planned until it arrives"/>
  <arg name="keepout_mask" default="" doc="A map file of keep-outs, by absolute path"/>
  <arg name="zones" default="" doc="A GeoJSON file of zones, by absolute path"/>
  <arg name="node_args" default="" doc="Further arguments of the node; a remap around the include wins over one given here"/>

  <node pkg="gridstar" type="gridstar" name="$(arg name)" args="node $(arg node_args)" output="screen" clear_params="true">
    <rosparam command="load" file="$(arg config)"/>
    <param if="$(eval keepout_topic != '')" name="keepout_topic" type="str" value="$(arg keepout_topic)"/>
    <param if="$(eval keepout_mask != '')" name="keepout_mask" type="str" value="$(arg keepout_mask)"/>
    <param if="$(eval zones != '')" name="zones" type="str" value="$(arg zones)"/>
    <!-- A remap of a name to itself would cancel one that is inherited. -->
    <remap if="$(eval map_topic != 'map')" from="map" to="$(arg map_topic)"/>
    <remap if="$(eval goal_topic != 'move_base_simple/goal')" from="move_base_simple/goal" to="$(arg goal_topic)"/>
    <remap if="$(eval plan_topic != '~plan')" from="~plan" to="$(arg plan_topic)"/>
  </node>
</launch>
