#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <gridstar/client.hpp>
#include <gridstar/host.hpp>
#include <nav2_core/global_planner.hpp>
#include <pluginlib/class_list_macros.hpp>
#include <visualization_msgs/msg/marker_array.hpp>

#include "branch.hpp"
#include "parameters.hpp"

namespace gridstar_nav2 {

using geometry_msgs::msg::PoseStamped;
using nav_msgs::msg::Path;
using visualization_msgs::msg::MarkerArray;

// Plans on the server's costmap, through a gridstar child process.
class GridstarPlanner : public nav2_core::GlobalPlanner {
 public:
  void configure(const Node::WeakPtr& parent, std::string name, TransformBuffer,
                 std::shared_ptr<nav2_costmap_2d::Costmap2DROS> costmap) override {
    const auto node = parent.lock();
    name_ = name;
    costmap_ = costmap;
    logger_ = node->get_logger();
    clock_ = node->get_clock();
    client_ = std::make_unique<gridstar::Client>(gridstar::Options{"nav2", ""});

    rclcpp::PublisherOptions options;
    options.use_intra_process_comm = rclcpp::IntraProcessSetting::Disable;  // Humble cannot latch with it
    markers_ = rclcpp::create_publisher<MarkerArray>(*node, "~/" + name + "/markers", rclcpp::QoS(1).transient_local(), options);

    parameters_ = std::make_unique<Parameters>(*node->get_node_parameters_interface(), name, [this](const auto& settings) {
      const std::lock_guard lock(mutex_);
      return client_->configure(settings);
    });
    warn(parameters_->warnings());
  }

  void cleanup() override {
    parameters_.reset();
    const std::lock_guard lock(mutex_);
    client_.reset();
    markers_.reset();
    costmap_.reset();
  }

  void activate() override {}
  void deactivate() override {}

#if NAV2_BRANCH >= NAV2_LYRICAL
  Path createPlan(const PoseStamped& start, const PoseStamped& goal, const std::vector<PoseStamped>& viapoints,
                  std::function<bool()> cancelled) override {
    for (const auto& point : viapoints) {  // the server transforms only the start and the goal
      const auto& frame = point.header.frame_id;
      if (!frame.empty() && frame != costmap_->getGlobalFrameID()) {
        throw nav2_core::PlannerTFError("a via point is in the frame " + frame + "; give it in " + costmap_->getGlobalFrameID());
      }
    }
    return plan(start, gridstar::viaPointsOf(viapoints), goal, cancelled);
  }
#elif NAV2_BRANCH >= NAV2_JAZZY
  Path createPlan(const PoseStamped& start, const PoseStamped& goal, std::function<bool()> cancelled) override {
    return plan(start, {}, goal, cancelled);
  }
#else
  Path createPlan(const PoseStamped& start, const PoseStamped& goal) override { return plan(start, {}, goal, {}); }
#endif

 private:
  Path plan(const PoseStamped& start, const std::vector<gridstar::Via>& via, const PoseStamped& goal, const std::function<bool()>& cancelled) {
    const std::lock_guard lock(mutex_);
    Path path;
    path.header.frame_id = costmap_->getGlobalFrameID();
    path.header.stamp = clock_->now();
    try {
      gridstar::handOver(*costmap_, *client_);
      const auto answer = client_->planThrough(gridstar::poseOf(start), via, gridstar::poseOf(goal), cancelled);
      report(answer, gridstar::poseOf(goal), path.header);
      if (!answer.ok()) {
        throwFailure(answer, parameters_->hasTolerance());
      }
      gridstar::appendPoses(answer.poses, path);
    } catch (const gridstar::Error& error) {
      throw nav2_core::PlannerException(error.what());
    }
    return path;
  }

  // The server logs a failure's message.
  void report(const gridstar::Answer& answer, gridstar::Pose goal, const std_msgs::msg::Header& header) {
    if (answer.warnings != warnings_ && !answer.warnings.empty()) {  // a rolling costmap is new at each request
      warnings_ = answer.warnings;
      warn(warnings_);
    }
    if (!answer.kept && (answer.goal_offset > 0 || answer.escape_length > 0)) {
      RCLCPP_INFO(logger_, "%s %s", name_.c_str(), answer.message.c_str());
    }
    if (!answer.ok() || shows_failure_) {
      markers_->publish(gridstar::markersOf<MarkerArray>(answer, goal, header));
    }
    shows_failure_ = !answer.ok();
  }

  void warn(const std::vector<std::string>& warnings) const {
    for (const auto& warning : warnings) {
      RCLCPP_WARN(logger_, "%s: %s", name_.c_str(), warning.c_str());
    }
  }

  std::string name_;
  rclcpp::Logger logger_ = rclcpp::get_logger("gridstar");
  rclcpp::Clock::SharedPtr clock_;

  std::mutex mutex_;  // parameters change in another thread than the one that plans
  std::shared_ptr<nav2_costmap_2d::Costmap2DROS> costmap_;
  std::unique_ptr<gridstar::Client> client_;
  rclcpp::Publisher<MarkerArray>::SharedPtr markers_;
  std::vector<std::string> warnings_;
  bool shows_failure_ = false;

  std::unique_ptr<Parameters> parameters_;
};

}  // namespace gridstar_nav2

PLUGINLIB_EXPORT_CLASS(gridstar_nav2::GridstarPlanner, nav2_core::GlobalPlanner)
