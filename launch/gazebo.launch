<?xml version="1.0"?>
<!-- A simulated robot on the example map, planned for by gridstar and driven by pure-pursuit.
     Needs gazebo_ros, gazebo_plugins and tf2_ros. docs/gazebo.md says which parts are tested. -->
<launch>
  <arg name="simulator" default="true" doc="Start Gazebo and the robot; false if something else gives /clock and tf, and takes cmd_vel"/>
  <arg name="gui" default="true" doc="Show Gazebo's window"/>
  <arg name="model" default="robot" doc="robot, which is round, or rectangular_robot"/>
  <arg name="laser" default="false" doc="Plan round what the robot's laser sees on scan, and not on the map alone"/>

  <param name="/use_sim_time" value="true"/>

  <group if="$(arg simulator)">
    <include file="$(find gazebo_ros)/launch/empty_world.launch">
      <arg name="world_name" value="$(find gridstar)/config/maps/warehouse.world"/>
      <arg name="gui" value="$(arg gui)"/>
    </include>
    <node pkg="gazebo_ros" type="spawn_model" name="spawn_robot" args="-sdf -model robot -file '$(find gridstar)/launch/$(arg model).sdf'"/>
    <node pkg="tf2_ros" type="static_transform_publisher" name="laser_mount" args="0.15 0 0.27 0 -0.005 0 base_link laser"/>
  </group>

  <node pkg="gridstar" type="gridstar" name="map_server" args="serve-map '$(find gridstar)/config/maps/warehouse.yaml'"
        output="screen" required="true"/>

  <include file="$(find gridstar)/launch/gridstar.launch"/>
  <param if="$(arg laser)" name="gridstar/scan_topic" value="scan"/>
  <rosparam if="$(eval model == 'rectangular_robot')" param="gridstar/footprint">[[0.45, 0.3], [-0.45, 0.3], [-0.45, -0.3], [0.45, -0.3]]</rosparam>

  <!-- Unlike a remap tag, a remap in args yields to one that is inherited. -->
  <node pkg="gridstar" type="pure-pursuit" name="pure_pursuit" args="plan:=gridstar/plan" output="screen" required="true"/>
</launch>
