<?xml version="1.0"?>
<package format="3">
  <name>gridstar</name>
  <version>0.1.0</version>
  <description>A global path planner for ROS 1 and Nav2: an occupancy grid and a goal in, an optimal path out.</description>
  <maintainer email="maintainers@users.noreply.gridstar.example">Gridstar maintainers</maintainer>
  <license file="LICENSE">BSD-3-Clause</license>

  <!-- Go is needed too, and newer than rosdep's golang-go: see docs/install.md. -->
  <buildtool_depend condition="$ROS_VERSION != 2">catkin</buildtool_depend>
  <buildtool_depend condition="$ROS_VERSION == 2">ament_cmake</buildtool_depend>

  <!-- For the Nav2 plugin, whose host brings them at run time. rospack ignores conditions, but reads no build_depend. -->
  <build_depend condition="$ROS_VERSION == 2">nav2_core</build_depend>
  <build_depend condition="$ROS_VERSION == 2">nav2_costmap_2d</build_depend>
  <build_depend condition="$ROS_VERSION == 2">nav_msgs</build_depend>
  <build_depend condition="$ROS_VERSION == 2">pluginlib</build_depend>
  <build_depend condition="$ROS_VERSION == 2">rclcpp</build_depend>
  <build_depend condition="$ROS_VERSION == 2">visualization_msgs</build_depend>

  <!-- The binary needs no ROS library. These serve the launch files and the tools that read its topics. -->
  <exec_depend condition="$ROS_VERSION != 2">rosbag</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">roslaunch</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">rostopic</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">diagnostic_msgs</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">geometry_msgs</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">map_msgs</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">nav_msgs</exec_depend>
  <exec_depend condition="$ROS_VERSION != 2">std_srvs</exec_depend>

  <test_depend condition="$ROS_VERSION != 2">rospy</test_depend>
  <test_depend condition="$ROS_VERSION != 2">rostest</test_depend>

  <export>
    <build_type condition="$ROS_VERSION != 2">catkin</build_type>
    <build_type condition="$ROS_VERSION == 2">ament_cmake</build_type>
  </export>
</package>
