#include <algorithm>
#include <string>
#include <vector>

#include <costmap_2d/cost_values.h>
#include <costmap_2d/costmap_2d_ros.h>
#include <nav_core/base_global_planner.h>
#include <nav_msgs/GetPlan.h>
#include <nav_msgs/Path.h>
#include <pluginlib/class_list_macros.hpp>
#include <ros/ros.h>

namespace gridstar_nav_core {

// Forwards each request to the gridstar node, which plans on the published copy of move_base's global costmap.
class GridstarPlanner : public nav_core::BaseGlobalPlanner {
 public:
  void initialize(std::string name, costmap_2d::Costmap2DROS* costmap) override {
    ros::NodeHandle own("~/" + name);
    costmap_ = costmap;
    service_ = ros::NodeHandle().serviceClient<nav_msgs::GetPlan>(own.param<std::string>("service", "gridstar/make_plan"));
    plans_ = own.advertise<nav_msgs::Path>("plan", 1);
  }

  bool makePlan(const geometry_msgs::PoseStamped& start, const geometry_msgs::PoseStamped& goal,
                std::vector<geometry_msgs::PoseStamped>& plan) override {
    nav_msgs::GetPlan call;
    call.request.start = start;
    call.request.goal = goal;
    nav_msgs::Path& path = call.response.plan;
    if (const char* fault = forward(call)) {
      ROS_WARN_THROTTLE(1, "No plan from %s: %s", service_.getService().c_str(), fault);
      path.header.frame_id = costmap_->getGlobalFrameID();
      path.poses.clear();
    }
    plans_.publish(path);
    plan = path.poses;
    return !plan.empty();
  }

 private:
  // Makes the call, and returns why its answer cannot be used, or null.
  const char* forward(nav_msgs::GetPlan& call) {
    if (costmapParam("publish_frequency") < costmapParam("update_frequency")) {
      return "the global costmap's publish_frequency is below its update_frequency, so gridstar would miss obstacles; "
             "include planner.launch after move_base's own parameters";
    }
    if (!service_.call(call)) {
      return "the call failed; is the gridstar node running?";
    }
    const auto& poses = call.response.plan.poses;
    if (poses.empty()) {
      return "there is no path; the node's log says why";
    }
    if (std::any_of(poses.begin(), poses.end(), [this](const auto& pose) { return isLethal(pose.pose.position); })) {
      return "the path crosses an obstacle that gridstar has not received yet";
    }
    return nullptr;
  }

  double costmapParam(const std::string& key) const {
    double value = 0;
    ros::param::getCached("~" + costmap_->getName() + "/" + key, value);
    return value;
  }

  bool isLethal(const geometry_msgs::Point& point) const {
    costmap_2d::Costmap2D& costs = *costmap_->getCostmap();
    boost::unique_lock<costmap_2d::Costmap2D::mutex_t> lock(*costs.getMutex());
    unsigned int x, y;
    return costs.worldToMap(point.x, point.y, x, y) && costs.getCost(x, y) == costmap_2d::LETHAL_OBSTACLE;
  }

  costmap_2d::Costmap2DROS* costmap_ = nullptr;  // move_base owns it
  ros::ServiceClient service_;
  ros::Publisher plans_;
};

}  // namespace gridstar_nav_core

PLUGINLIB_EXPORT_CLASS(gridstar_nav_core::GridstarPlanner, nav_core::BaseGlobalPlanner)
