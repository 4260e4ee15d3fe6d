// Reads a JSON command from each line of stdin, carries it out against Nav2's servers, and writes a JSON reply to file 3.
// Meanwhile it publishes the robot's latest pose.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <iterator>
#include <mutex>
#include <thread>

#include <geometry_msgs/msg/polygon.hpp>
#include <geometry_msgs/msg/twist.hpp>
#include <lifecycle_msgs/srv/change_state.hpp>
#include <nav2_msgs/action/compute_path_through_poses.hpp>
#include <nav2_msgs/action/compute_path_to_pose.hpp>
#include <nav2_msgs/msg/costmap_filter_info.hpp>
#include <nav2_msgs/srv/get_costmap.hpp>
#include <nav2_msgs/srv/is_path_valid.hpp>
#include <nav_msgs/msg/occupancy_grid.hpp>
#include <nav_msgs/msg/odometry.hpp>
#include <nlohmann/json.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>
#include <sensor_msgs/msg/laser_scan.hpp>
#include <tf2_msgs/msg/tf_message.hpp>
#include <visualization_msgs/msg/marker_array.hpp>

#if NAV2_BRANCH == 103  // only Jazzy's controllers are tested
#include <nav2_msgs/action/follow_path.hpp>
#endif

using namespace std::chrono_literals;
using geometry_msgs::msg::PoseStamped;
using nav2_msgs::action::ComputePathThroughPoses;
using nav2_msgs::action::ComputePathToPose;
using nlohmann::json;

namespace {

template <typename Future>
auto await(Future&& future) {
  if (future.wait_for(60s) != std::future_status::ready) {
    throw std::runtime_error("no answer came");
  }
  return future.get();
}

PoseStamped stamped(const json& pose) {
  PoseStamped message;
  message.header.frame_id = "map";
  message.pose.position.x = pose["X"];
  message.pose.position.y = pose["Y"];
  message.pose.orientation.z = std::sin(pose["Yaw"].get<double>() / 2);
  message.pose.orientation.w = std::cos(pose["Yaw"].get<double>() / 2);
  return message;
}

class Probe : public rclcpp::Node {
 public:
  Probe() : Node("probe") {}

  json run(const json& c) {
    const std::string name = c["Name"], what = c["What"];
    if (what == "transition") return transition(name, c["Number"]);
    if (what == "map") return publishMap(name, c);
    if (what == "footprint") return publishFootprint(c["Poses"]);
    if (what == "robot") return moveRobot(c);
    if (what == "plan") return planToPose(c);
    if (what == "through") return planThroughPoses(c);
#if NAV2_BRANCH == 103
    if (what == "follow") return follow(name);
#endif
    if (what == "valid") return isPathValid();
    if (what == "set") return setParameter(name, c["Value"]);
    if (what == "get") return getParameter(name);
    if (what == "costmap") return saveCostmap(name);
    throw std::runtime_error("unknown command " + what);
  }

 private:
  template <typename Service>
  auto call(const std::string& name, const typename Service::Request& request) {
    auto& client = clients_[name];
    if (!client) {
      client = create_client<Service>(name);
    }
    client->wait_for_service(60s);
    return await(std::static_pointer_cast<rclcpp::Client<Service>>(client)->async_send_request(std::make_shared<typename Service::Request>(request)));
  }

  template <typename Message>
  void latch(const std::string& topic, const Message& message) {
    auto& publisher = publishers_[topic];
    if (!publisher) {
      publisher = create_publisher<Message>(topic, rclcpp::QoS(1).transient_local());
    }
    std::static_pointer_cast<rclcpp::Publisher<Message>>(publisher)->publish(message);
  }

  json transition(const std::string& server, int id) {
    lifecycle_msgs::srv::ChangeState::Request request;
    request.transition.id = id;
    return {{"OK", call<lifecycle_msgs::srv::ChangeState>(server + "/change_state", request)->success}};
  }

  json publishMap(const std::string& topic, const json& c) {
    nav_msgs::msg::OccupancyGrid map;
    map.header.frame_id = "map";
    map.info.width = c["Geometry"]["Width"];
    map.info.height = c["Geometry"]["Height"];
    map.info.resolution = c["Geometry"]["Resolution"];
    map.info.origin = stamped(c["Geometry"]["Origin"]).pose;
    map.data.resize(map.info.width * map.info.height);
    std::ifstream(c["Value"].get<std::string>()).read(reinterpret_cast<char*>(map.data.data()), map.data.size());
    latch(topic, map);
    nav2_msgs::msg::CostmapFilterInfo filter;
    filter.filter_mask_topic = "/mask";
    filter.multiplier = 1;
    if (topic == "mask") {
      latch("filter_info", filter);
    }
    return json::object();
  }

  json publishFootprint(const json& corners) {
    geometry_msgs::msg::Polygon polygon;
    for (const auto& corner : corners) {
      polygon.points.emplace_back().x = corner["X"];
      polygon.points.back().y = corner["Y"];
    }
    latch("global_costmap/footprint", polygon);
    return json::object();
  }

  // The second pose is the velocity. The reply has all that the probe has heard.
  json moveRobot(const json& c) {
    const std::lock_guard lock(mutex_);
    odometry_.pose.pose = stamped(c["Poses"][0]).pose;
    odometry_.twist.twist.linear.x = c["Poses"][1]["X"];
    odometry_.twist.twist.angular.z = c["Poses"][1]["Yaw"];
    const auto stamp = publishRobot();
    if (!c["Ranges"].is_null()) {
      sensor_msgs::msg::LaserScan scan;
      scan.header.frame_id = "base_link";
      scan.header.stamp = stamp;
      scan.ranges = c["Ranges"].get<std::vector<float>>();
      scan.angle_increment = 2 * M_PI / scan.ranges.size();
      scan.angle_min = -M_PI;
      scan.angle_max = M_PI - scan.angle_increment;
      scan.range_max = 30;
      scans_->publish(scan);
    }
    return {{"Poses", {{{"X", command_.linear.x}, {"Yaw", command_.angular.z}}}}, {"State", following_}, {"Markers", markers_}};
  }

  rclcpp::Time publishRobot() {
    odometry_.header.frame_id = "odom";
    odometry_.header.stamp = now();
    odometry_.child_frame_id = "base_link";
    tf2_msgs::msg::TFMessage tree;
    tree.transforms.resize(2);
    auto &base = tree.transforms[0], &odom = tree.transforms[1];
    base.header = odometry_.header;
    base.child_frame_id = "base_link";
    base.transform.translation.x = odometry_.pose.pose.position.x;
    base.transform.translation.y = odometry_.pose.pose.position.y;
    base.transform.rotation = odometry_.pose.pose.orientation;
    odom.header.frame_id = "map";
    odom.header.stamp = now() + 500ms;  // as AMCL dates it
    odom.child_frame_id = "odom";
    transforms_->publish(tree);
    odometries_->publish(odometry_);
    return odometry_.header.stamp;
  }

  // The poses are the start, any via points and the goal.
  json planToPose(const json& c) {
    ComputePathToPose::Goal goal;
    goal.goal = stamped(c["Poses"].back());
#if NAV2_BRANCH >= 105
    for (std::size_t i = 1; i + 1 < c["Poses"].size(); i++) {
      goal.viapoints.push_back(stamped(c["Poses"][i]));
    }
#endif
    return plan(*to_pose_, goal, c);
  }

  json planThroughPoses(const json& c) {
    ComputePathThroughPoses::Goal goal;
#if NAV2_BRANCH >= 104
    auto& goals = goal.goals.goals;
#else
    auto& goals = goal.goals;
#endif
    std::transform(c["Poses"].begin() + 1, c["Poses"].end(), std::back_inserter(goals), stamped);
    return plan(*through_poses_, goal, c);
  }

  // A number is the milliseconds after which to cancel.
  template <typename Action>
  json plan(rclcpp_action::Client<Action>& client, typename Action::Goal goal, const json& c) {
    goal.planner_id = c["Name"];
    goal.use_start = true;
    goal.start = stamped(c["Poses"][0]);
    client.wait_for_action_server(60s);
    const auto handle = await(client.async_send_goal(goal));
    if (!handle) {
      throw std::runtime_error("the goal was rejected");
    }
    auto outcome = client.async_get_result(handle);
    if (c["Number"] > 0 && outcome.wait_for(c["Number"].get<int>() * 1ms) != std::future_status::ready) {
      client.async_cancel_goal(handle);
    }
    const auto wrapped = await(outcome);
    path_ = wrapped.result->path;
    json reply{{"State", wrapped.code}, {"Frame", path_.header.frame_id}, {"Seconds", rclcpp::Duration(wrapped.result->planning_time).seconds()}};
#if NAV2_BRANCH >= 103
    reply["Code"] = wrapped.result->error_code;
    reply["Message"] = wrapped.result->error_msg;
#endif
    for (const auto& [header, pose] : path_.poses) {
      reply["Poses"].push_back({{"X", pose.position.x}, {"Y", pose.position.y}, {"Yaw", 2 * std::atan2(pose.orientation.z, pose.orientation.w)}});
    }
    return reply;
  }

#if NAV2_BRANCH == 103
  using FollowPath = nav2_msgs::action::FollowPath;
  rclcpp_action::Client<FollowPath>::SharedPtr follower_ = rclcpp_action::create_client<FollowPath>(this, "follow_path");

  // Sends the latest path to a controller. The one before it is aborted, which is no news.
  json follow(const std::string& controller) {
    FollowPath::Goal goal;
    goal.path = path_;
    goal.controller_id = controller;
    rclcpp_action::Client<FollowPath>::SendGoalOptions options;
    {
      const std::lock_guard lock(mutex_);
      following_ = rclcpp_action::ResultCode::UNKNOWN;
      options.result_callback = [this, sent = ++paths_sent_](const auto& wrapped) {
        const std::lock_guard lock(mutex_);
        following_ = sent == paths_sent_ ? wrapped.code : following_;
      };
    }
    follower_->wait_for_action_server(60s);
    return {{"OK", await(follower_->async_send_goal(goal, options)) != nullptr}};
  }
#endif

  json isPathValid() {
    nav2_msgs::srv::IsPathValid::Request request;
    request.path = path_;
    return {{"OK", call<nav2_msgs::srv::IsPathValid>("is_path_valid", request)->is_valid}};
  }

  json setParameter(const std::string& name, const json& value) {
    const auto parameter = value.is_boolean()          ? rclcpp::Parameter(name, value.get<bool>())
                           : value.is_number_integer() ? rclcpp::Parameter(name, value.get<int>())
                           : value.is_number()         ? rclcpp::Parameter(name, value.get<double>())
                                                       : rclcpp::Parameter(name, value.get<std::string>());
    rcl_interfaces::srv::SetParameters::Request request;
    request.parameters = {parameter.to_parameter_msg()};
    const auto result = call<rcl_interfaces::srv::SetParameters>("planner_server/set_parameters", request)->results.at(0);
    return {{"OK", result.successful}, {"Message", result.reason}};
  }

  json getParameter(const std::string& name) {
    rcl_interfaces::srv::GetParameters::Request request;
    request.names = {name};
    const rclcpp::ParameterValue value(call<rcl_interfaces::srv::GetParameters>("planner_server/get_parameters", request)->values.at(0));
    return {{"Message", rclcpp::to_string(value.get_type()) + " " + rclcpp::to_string(value)}};
  }

  json saveCostmap(const std::string& file) {
    const auto costs = call<nav2_msgs::srv::GetCostmap>("global_costmap/get_costmap", nav2_msgs::srv::GetCostmap::Request())->map.data;
    std::ofstream(file).write(reinterpret_cast<const char*>(costs.data()), costs.size());
    return json::object();
  }

  std::map<std::string, rclcpp::ClientBase::SharedPtr> clients_;
  std::map<std::string, rclcpp::PublisherBase::SharedPtr> publishers_;
  nav_msgs::msg::Path path_;

  std::mutex mutex_;
  nav_msgs::msg::Odometry odometry_;
  geometry_msgs::msg::Twist command_;
  rclcpp_action::ResultCode following_{};
  int paths_sent_ = 0;
  std::map<std::string, std::string> markers_;  // their texts, by namespace

  template <typename Action>
  using ActionClient = typename rclcpp_action::Client<Action>::SharedPtr;
  ActionClient<ComputePathToPose> to_pose_ = rclcpp_action::create_client<ComputePathToPose>(this, "compute_path_to_pose");
  ActionClient<ComputePathThroughPoses> through_poses_ = rclcpp_action::create_client<ComputePathThroughPoses>(this, "compute_path_through_poses");
  rclcpp::Publisher<tf2_msgs::msg::TFMessage>::SharedPtr transforms_ = create_publisher<tf2_msgs::msg::TFMessage>("tf", 100);
  rclcpp::Publisher<nav_msgs::msg::Odometry>::SharedPtr odometries_ = create_publisher<nav_msgs::msg::Odometry>("odom", 1);
  rclcpp::Publisher<sensor_msgs::msg::LaserScan>::SharedPtr scans_ = create_publisher<sensor_msgs::msg::LaserScan>("scan", 1);
  rclcpp::SubscriptionBase::SharedPtr commands_ =
      create_subscription<geometry_msgs::msg::Twist>("cmd_vel", 1, [this](const geometry_msgs::msg::Twist& command) {
        const std::lock_guard lock(mutex_);
        command_ = command;
      });
  rclcpp::SubscriptionBase::SharedPtr explanations_ = create_subscription<visualization_msgs::msg::MarkerArray>(
      "planner_server/GridBased/markers", rclcpp::QoS(1).transient_local(), [this](const visualization_msgs::msg::MarkerArray& all) {
        const std::lock_guard lock(mutex_);
        for (const auto& marker : all.markers) {
          marker.action == marker.DELETEALL ? markers_.clear() : void(markers_[marker.ns] = marker.text);
        }
      });
  rclcpp::TimerBase::SharedPtr timer_ = create_wall_timer(50ms, [this] {
    const std::lock_guard lock(mutex_);
    publishRobot();
  });
};

}  // namespace

int main(int argc, char** argv) {
  rclcpp::init(argc, argv);
  const auto probe = std::make_shared<Probe>();
  std::thread spinner([&] { rclcpp::spin(probe); });
  for (std::string line; std::getline(std::cin, line);) {
    dprintf(3, "%s\n", probe->run(json::parse(line)).dump().c_str());
  }
  rclcpp::shutdown();
  spinner.join();
}
