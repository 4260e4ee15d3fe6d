<?xml version="1.0"?>
<package format="3">
  <name>gridstar_nav_core</name>
  <version>0.1.0</version>
  <description>A global planner plugin for move_base that plans on its costmap, through a gridstar child process.</description>
  <maintainer email="maintainers@users.noreply.gridstar.example">Gridstar maintainers</maintainer>
  <license>BSD-3-Clause</license>

  <buildtool_depend>catkin</buildtool_depend>
  <depend>costmap_2d</depend>
  <depend>nav_core</depend>
  <depend>nav_msgs</depend>
  <depend>pluginlib</depend>
  <depend>roscpp</depend>
  <depend>visualization_msgs</depend>
  <exec_depend>gridstar</exec_depend>

  <export>
    <nav_core plugin="${prefix}/plugin.xml"/>
  </export>
</package>
