#include <atomic>
#include <chrono>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <costmap_2d/costmap_2d_ros.h>
#include <gridstar/client.hpp>
#include <gridstar/host.hpp>
#include <nav_core/base_global_planner.h>
#include <nav_msgs/Path.h>
#include <pluginlib/class_list_macros.hpp>
#include <ros/ros.h>
#include <visualization_msgs/MarkerArray.h>

#include "parameters.hpp"

namespace gridstar_nav_core {

using geometry_msgs::PoseStamped;
using visualization_msgs::MarkerArray;

// Plans on move_base's global costmap, through a gridstar child process. Only initialize needs the master.
//
// When base_global_planner changes at run time, move_base may plan with the new planner before it is initialized, and
// destroy the old one in the middle of a plan.
class GridstarPlanner : public nav_core::BaseGlobalPlanner {
 public:
  ~GridstarPlanner() override { const std::lock_guard wait_for_plan(mutex_); }

  void initialize(std::string name, costmap_2d::Costmap2DROS* costmap) override {
    const std::lock_guard lock(mutex_);
    ros::NodeHandle own("~/" + name);
    name_ = name;
    plans_ = own.advertise<nav_msgs::Path>("plan", 1);
    markers_ = own.advertise<MarkerArray>("markers", 1, /*latch=*/true);
    parameters_ = readParameters(name);
    try {
      configure();
    } catch (const std::exception& error) {
      ROS_ERROR("%s cannot plan: %s", name_.c_str(), error.what());
    }
    costmap_ = costmap;
  }

  using BaseGlobalPlanner::makePlan;

  bool makePlan(const PoseStamped& start, const PoseStamped& goal, std::vector<PoseStamped>& plan) override {
    plan.clear();
    costmap_2d::Costmap2DROS* costmap = costmap_;
    if (!costmap) {
      return false;
    }
    // The planning thread comes with the costmap's lock and the make_plan service without, so both are taken at once.
    const std::scoped_lock lock(*costmap->getCostmap()->getMutex(), mutex_);
    nav_msgs::Path path;
    path.header.frame_id = costmap->getGlobalFrameID();
    path.header.stamp = ros::Time::now();
    const auto answer = ask(*costmap, start, goal);
    log(answer);
    explain(answer, gridstar::poseOf(goal), path.header);
    gridstar::appendPoses(answer.poses, path);
    plans_.publish(path);
    plan.swap(path.poses);
    return answer.ok();
  }

 private:
  using Clock = std::chrono::steady_clock;  // ROS time may stand still or jump back
  static constexpr std::chrono::seconds kLogInterval{2};

  // Throws unless the child has taken the settings, so that no plan is made with the defaults in their place.
  void configure() {
    if (configured_) {
      return;
    }
    if (!client_) {
      client_.emplace(gridstar::Options{"move_base", ""});
    }
    warn(client_->configure(parameters_.settings, parameters_.files).warnings);
    configured_ = true;
  }

  // An exception would end move_base, so it becomes a failed answer.
  gridstar::Answer ask(costmap_2d::Costmap2DROS& costmap, const PoseStamped& start, const PoseStamped& goal) {
    try {
      requireFrame("start", start.header.frame_id, costmap.getGlobalFrameID());
      requireFrame("goal", goal.header.frame_id, costmap.getGlobalFrameID());
      configure();
      gridstar::handOver(costmap, *client_);
      return client_->plan(gridstar::poseOf(start), gridstar::poseOf(goal), ros::isShuttingDown);
    } catch (const std::exception& error) {
      gridstar::Answer failure;
      failure.status = "error";
      failure.message = error.what();
      return failure;
    }
  }

  static void requireFrame(const std::string& pose, const std::string& frame, const std::string& wanted) {
    if (frame != wanted) {
      throw gridstar::Error("the " + pose + " is in the frame '" + frame + "'; give it in the costmap's, '" + wanted + "'");
    }
  }

  // move_base may retry a failed plan without a pause, so each status has one line in kLogInterval.
  void log(const gridstar::Answer& answer) {
    warn(answer.warnings);
    const bool adjusted = !answer.kept && (answer.goal_offset > 0 || answer.escape_length > 0);
    auto& quiet_until = quiet_until_[answer.status];
    if ((answer.ok() && !adjusted) || Clock::now() < quiet_until) {
      return;
    }
    quiet_until = Clock::now() + kLogInterval;
    if (answer.ok()) {
      ROS_INFO("%s: %s", name_.c_str(), answer.message.c_str());
    } else {
      ROS_WARN("%s: %s: %s", name_.c_str(), answer.status.c_str(), answer.message.c_str());
    }
  }

  // A rolling costmap is new at each request, and brings the same warnings again.
  void warn(const std::vector<std::string>& warnings) {
    if (warnings.empty() || warnings == warnings_) {
      return;
    }
    warnings_ = warnings;
    for (const auto& warning : warnings) {
      ROS_WARN("%s: %s", name_.c_str(), warning.c_str());
    }
  }

  // Draws a new failure, or clears the last one.
  void explain(const gridstar::Answer& answer, gridstar::Pose goal, const std_msgs::Header& header) {
    const auto failure = answer.ok() ? Failure() : Failure(answer.message, goal.x, goal.y);
    if (failure != drawn_) {
      markers_.publish(gridstar::markersOf<MarkerArray>(answer, goal, header));
      drawn_ = failure;
    }
  }

  using Failure = std::tuple<std::string, double, double>;  // the message and the goal's position

  std::atomic<costmap_2d::Costmap2DROS*> costmap_{nullptr};  // move_base owns it

  std::mutex mutex_;  // guards the rest
  std::string name_;
  Parameters parameters_;
  std::optional<gridstar::Client> client_;
  bool configured_ = false;
  ros::Publisher plans_, markers_;
  Failure drawn_;
  std::vector<std::string> warnings_;
  std::map<std::string, Clock::time_point> quiet_until_;  // by status
};

}  // namespace gridstar_nav_core

PLUGINLIB_EXPORT_CLASS(gridstar_nav_core::GridstarPlanner, nav_core::BaseGlobalPlanner)
