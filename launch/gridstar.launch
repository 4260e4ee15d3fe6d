<?xml version="1.0"?>
<!-- The planner, for a robot that already has a map and localisation. -->
<launch>
  <arg name="name" default="gridstar" doc="The node's name"/>
  <arg name="config" default="$(find gridstar)/config/gridstar.yaml" doc="The settings file, by absolute path"/>
  <arg name="map_topic" default="map" doc="Occupancy grid to plan on"/>
  <arg name="goal_topic" default="move_base_simple/goal" doc="Where goals arrive"/>
  <arg name="plan_topic" default="~plan" doc="Where the path is published"/>

  <node pkg="gridstar" type="gridstar" name="$(arg name)" args="node" output="screen" clear_params="true">
    <rosparam command="load" file="$(arg config)"/>
    <remap from="map" to="$(arg map_topic)"/>
    <remap from="move_base_simple/goal" to="$(arg goal_topic)"/>
    <remap from="~plan" to="$(arg plan_topic)"/>
  </node>
</launch>
