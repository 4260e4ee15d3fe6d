<?xml version="1.0"?>
<package format="3">
  <name>gridstar</name>
  <version>0.1.0</version>
  <description>A global path planner for ROS 1: an occupancy grid and a goal in, an optimal path out.</description>
  <maintainer email="maintainers@users.noreply.gridstar.example">Gridstar maintainers</maintainer>
  <license file="LICENSE">BSD-3-Clause</license>

  <!-- Go is needed too, and newer than rosdep's golang-go: see docs/install.md. -->
  <buildtool_depend>catkin</buildtool_depend>

  <!-- The binary needs no ROS library. These serve the launch files and the tools that read its topics. -->
  <exec_depend>rosbag</exec_depend>
  <exec_depend>roslaunch</exec_depend>
  <exec_depend>rostopic</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>map_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>

  <test_depend>rospy</test_depend>
  <test_depend>rostest</test_depend>
  <test_depend>std_srvs</test_depend>
</package>
