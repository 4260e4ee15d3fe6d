// Times goals on a gridstar node, then keeps it busy with goals, whole maps and a costmap subscriber.
// Arguments: a serialised OccupancyGrid, a file of "start_x start_y goal_x goal_y" lines, and the busy seconds.
#include <geometry_msgs/PoseStamped.h>
#include <nav_msgs/OccupancyGrid.h>
#include <nav_msgs/Path.h>
#include <ros/callback_queue.h>
#include <ros/ros.h>
#include <std_msgs/Empty.h>
#include <tf2_msgs/TFMessage.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>

struct Query {
  double start_x, start_y, goal_x, goal_y;
};

static double seconds() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

// Runs callbacks as they arrive, until done() holds or the time is up.
template <class Done>
static bool spin(double limit, Done done) {
  for (double end = seconds() + limit; !done() && seconds() < end;) ros::getGlobalCallbackQueue()->callAvailable(ros::WallDuration(0.005));
  return done();
}

static void rest(double time) {
  spin(time, [] { return false; });
}

template <class Done>
static void await(const char* what, Done done) {
  if (spin(30, done)) return;
  std::printf("timed out waiting for %s\n", what);
  std::exit(1);
}

int main(int argc, char** argv) {
  ros::init(argc, argv, "speed_client");
  setlinebuf(stdout);
  nav_msgs::OccupancyGrid grid;
  std::ifstream grid_file(argv[1], std::ios::binary), query_file(argv[2]);
  std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(grid_file), {});
  ros::serialization::IStream stream(bytes.data(), bytes.size());
  ros::serialization::deserialize(stream, grid);
  std::vector<Query> queries;
  for (Query q; query_file >> q.start_x >> q.start_y >> q.goal_x >> q.goal_y;) queries.push_back(q);

  geometry_msgs::PoseStamped goal;
  goal.header.frame_id = "map";
  goal.pose.orientation.w = 1;
  double answered = 0;
  ros::NodeHandle node;
  auto on_path = [&](const nav_msgs::Path::ConstPtr& path) {
    if (answered || path->poses.empty()) return;
    const auto &end = path->poses.back().pose.position, &wanted = goal.pose.position;
    if (std::hypot(end.x - wanted.x, end.y - wanted.y) < 1e-6) answered = seconds();
  };
  auto paths = node.subscribe<nav_msgs::Path>("gridstar/plan", 10, on_path, {}, ros::TransportHints().tcpNoDelay());
  auto maps = node.advertise<nav_msgs::OccupancyGrid>("map", 1, true);
  auto goals = node.advertise<geometry_msgs::PoseStamped>("move_base_simple/goal", 1);
  auto cancels = node.advertise<std_msgs::Empty>("gridstar/cancel", 1);
  auto tf = node.advertise<tf2_msgs::TFMessage>("/tf", 10);
  await("the node", [&] {
    return paths.getNumPublishers() && maps.getNumSubscribers() && goals.getNumSubscribers() && cancels.getNumSubscribers() &&
           tf.getNumSubscribers();
  });

  // Moves the robot while it has no goal, and returns the milliseconds from the goal to its decoded path.
  auto ask = [&](const Query& q) {
    cancels.publish(std_msgs::Empty());
    rest(0.01);
    tf2_msgs::TFMessage robot;
    auto& t = robot.transforms.emplace_back();
    t.header.frame_id = "map";
    t.header.stamp = ros::Time::now();
    t.child_frame_id = "base_link";
    t.transform.translation.x = q.start_x;
    t.transform.translation.y = q.start_y;
    t.transform.rotation.w = 1;
    tf.publish(robot);
    rest(0.02);
    goal.pose.position.x = q.goal_x;
    goal.pose.position.y = q.goal_y;
    answered = 0;
    double asked = seconds();
    goals.publish(goal);
    await("a path", [&] { return answered; });
    return 1000 * (answered - asked);
  };

  maps.publish(grid);
  rest(3);  // as on a robot, the map is there well before the goals
  for (const auto& q : queries) std::printf("quiet %f\n", ask(q));

  int costmaps = 0;
  auto costs = node.subscribe<nav_msgs::OccupancyGrid>("gridstar/costmap", 1, [&](const nav_msgs::OccupancyGrid::ConstPtr&) { costmaps++; });
  await("a costmap", [&] { return costmaps; });
  // Each map frees or restores one obstacle cell, which keeps every goal reachable.
  auto obstacle = std::find(grid.data.begin() + grid.data.size() / 2, grid.data.end(), 100);
  double end = seconds() + std::stod(argv[3]), next_map = 0;
  for (size_t i = 0; seconds() < end; i++) {
    if (seconds() >= next_map) {
      if (obstacle != grid.data.end()) *obstacle ^= 100;
      maps.publish(grid);
      next_map = seconds() + 1;
    }
    std::printf("busy %f\n", ask(queries[i % queries.size()]));
  }
}
