<launch>
  <include ns="robot1" file="$(find gridstar)/launch/gridstar.launch">
    <arg name="config" value="$(dirname)/robot.yaml"/>
    <arg name="map_topic" value="/site_map"/>
    <arg name="goal_topic" value="goal"/>
    <arg name="plan_topic" value="plan"/>
  </include>
</launch>
