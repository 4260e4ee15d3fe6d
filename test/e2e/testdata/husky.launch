<!-- A Husky's own move_base files, loaded as its launch file loads them. -->
<launch>
  <arg name="files"/>
  <node pkg="gridstar" type="gridstar" name="gridstar" args="node" output="screen" clear_params="true">
    <rosparam file="$(arg files)/planner.yaml" command="load"/>
    <rosparam file="$(arg files)/costmap_common.yaml" command="load" ns="global_costmap"/>
    <rosparam file="$(arg files)/costmap_common.yaml" command="load" ns="local_costmap"/>
    <rosparam file="$(arg files)/costmap_global_static.yaml" command="load" ns="global_costmap"/>
    <param name="local_costmap/footprint" value="[[0.1, 0.1], [0.1, -0.1], [-0.1, 0]]"/>
    <param name="global_costmap/static/map_topic" value="/site_map"/>
    <param name="cost_travel_multiplier" value="0"/>
    <remap from="move_base_simple/goal" to="goal"/>
    <remap from="~plan" to="plan"/>
  </node>
</launch>
