<?xml version="1.0"?>
<!-- The live planner on a recording, under the bag's clock. Only its inputs are played, so plans and statuses
     in the bag do not mix with the new ones. It runs on after the bag's end, until it is stopped. -->
<launch>
  <arg name="bag" doc="The recording, by absolute path"/>
  <arg name="config" default="$(find gridstar)/config/gridstar.yaml" doc="The settings file, by absolute path"/>
  <arg name="map_topic" default="/map" doc="The map's topic, spelt as in the bag"/>
  <arg name="goal_topic" default="/move_base_simple/goal" doc="The goals' topic, likewise"/>
  <arg name="pose_topic" default="" doc="The pose's topic, if not tf; give it here even if the settings name it"/>
  <arg name="keepout_topic" default="" doc="The keep-out mask's topic, if any; likewise"/>
  <arg name="rate" default="1" doc="Bag seconds for each real one"/>
  <arg name="paused" default="false" doc="Wait for a call of /player/pause_playback"/>

  <param name="/use_sim_time" value="true"/>

  <include file="$(find gridstar)/launch/gridstar.launch">
    <arg name="config" value="$(arg config)"/>
    <!-- The default topics yield to an inherited remap, which moves the player's too. -->
    <arg name="node_args" value="map:=$(arg map_topic) move_base_simple/goal:=$(arg goal_topic)"/>
    <arg if="$(eval map_topic != '/map')" name="map_topic" value="$(arg map_topic)"/>
    <arg if="$(eval goal_topic != '/move_base_simple/goal')" name="goal_topic" value="$(arg goal_topic)"/>
    <arg name="keepout_topic" value="$(arg keepout_topic)"/>
  </include>
  <param if="$(eval pose_topic != '')" name="gridstar/pose_topic" type="str" value="$(arg pose_topic)"/>

  <arg name="pause_flag" value="$(eval '--pause' if paused else '')"/>
  <node pkg="rosbag" type="play" name="player" output="screen" required="true"
        args="--clock --quiet --keep-alive --wait-for-subscribers --rate $(arg rate) $(arg pause_flag)
              --topics /tf /tf_static /gridstar/cancel /gridstar/waypoints /gridstar/goals
                       $(arg map_topic) $(arg map_topic)_updates $(arg goal_topic)
                       $(arg pose_topic) $(arg keepout_topic)
              --bags '$(arg bag)'"/>
</launch>
