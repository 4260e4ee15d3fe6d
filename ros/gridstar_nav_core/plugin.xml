<library path="lib/libgridstar_nav_core">
  <class name="gridstar_nav_core/GridstarPlanner" type="gridstar_nav_core::GridstarPlanner" base_class_type="nav_core::BaseGlobalPlanner">
    <description>Plans on move_base's global costmap, through a gridstar child process.</description>
  </class>
</library>
