<library path="lib/libgridstar_nav_core">
  <class name="gridstar_nav_core/GridstarPlanner" type="gridstar_nav_core::GridstarPlanner" base_class_type="nav_core::BaseGlobalPlanner">
    <description>Forwards each request to the gridstar node's make_plan service.</description>
  </class>
</library>
