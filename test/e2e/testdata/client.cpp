// The robot of client.py, written with roscpp.
#include <geometry_msgs/PoseStamped.h>
#include <nav_msgs/OccupancyGrid.h>
#include <nav_msgs/Path.h>
#include <ros/ros.h>
#include <tf2_msgs/TFMessage.h>

#include <cstdio>

static tf2_msgs::TFMessage transform(const char* parent, const char* child, double x, double y) {
  tf2_msgs::TFMessage message;
  auto& t = message.transforms.emplace_back();
  t.header.frame_id = parent;
  t.header.stamp = ros::Time::now();
  t.child_frame_id = child;
  t.transform.translation.x = x;
  t.transform.translation.y = y;
  t.transform.rotation.w = 1;
  return message;
}

static void print(const nav_msgs::Path& path) {
  if (path.poses.empty()) return;
  std::printf("{\"frame\": \"%s\", \"poses\": [", path.header.frame_id.c_str());
  const char* separator = "";
  for (const auto& p : path.poses) {
    std::printf("%s[%.9f, %.9f]", separator, p.pose.position.x, p.pose.position.y);
    separator = ", ";
  }
  std::puts("]}");
  ros::shutdown();
}

int main(int argc, char** argv) {
  ros::init(argc, argv, "roscpp_robot");
  ros::NodeHandle node;
  auto paths = node.subscribe("plan", 1, print);
  auto maps = node.advertise<nav_msgs::OccupancyGrid>("map", 1, true);
  auto goals = node.advertise<geometry_msgs::PoseStamped>("goal", 1, true);
  auto tf = node.advertise<tf2_msgs::TFMessage>("/tf", 10);
  auto tf_static = node.advertise<tf2_msgs::TFMessage>("/tf_static", 1, true);

  nav_msgs::OccupancyGrid grid;
  grid.header.frame_id = "map";
  grid.info.resolution = 0.05;
  grid.info.width = 200;
  grid.info.height = 120;
  grid.info.origin.orientation.w = 1;
  grid.data.resize(200 * 120);
  for (int y = 0; y < 80; y++) grid.data[y * 200 + 100] = 100;
  maps.publish(grid);
  tf_static.publish(transform("map", "odom", 5, 0));

  geometry_msgs::PoseStamped goal;
  goal.header.frame_id = "odom";
  goal.pose.position.x = 4;
  goal.pose.position.y = 1;
  goal.pose.orientation.w = 1;

  bool sent = false;
  for (ros::Rate rate(20); ros::ok(); rate.sleep()) {
    tf.publish(transform("odom", "base_link", -4, 1));
    if (!sent && maps.getNumSubscribers() && tf.getNumSubscribers() && tf_static.getNumSubscribers()) {
      goals.publish(goal);
      sent = true;
    }
    ros::spinOnce();
  }
}
