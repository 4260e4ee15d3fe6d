<library path="gridstar_nav2">
  <class type="gridstar_nav2::GridstarPlanner" base_class_type="nav2_core::GlobalPlanner">
    <description>Plans on the server's costmap, through a gridstar child process.</description>
  </class>
  <class name="gridstar_nav2/GridstarPlanner" type="gridstar_nav2::GridstarPlanner" base_class_type="nav2_core::GlobalPlanner">
    <description>The same, named as Humble's planners are.</description>
  </class>
</library>
