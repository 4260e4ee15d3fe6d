<?xml version="1.0"?>
<!-- Makes gridstar move_base's global planner. Include it after the move_base node, in the same
     namespace: of two values for a parameter, roslaunch keeps the later. -->
<launch>
  <arg name="move_base" default="move_base" doc="The move_base node's name"/>
  <arg name="config" default="" doc="A file of gridstar settings, by absolute path"/>
  <!-- roslaunch would refuse to start a robot whose include passes an argument that is not declared. -->
  <arg name="name" default="" doc="Has no effect"/>
  <arg name="patches" default="" doc="Has no effect"/>

  <group ns="$(arg move_base)">
    <param name="base_global_planner" value="gridstar_nav_core/GridstarPlanner"/>
    <param name="GridstarPlanner/config" type="str" value="$(arg config)" if="$(eval config != '')"/>
  </group>
</launch>
