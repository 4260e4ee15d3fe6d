// What differs between Nav2's branches. NAV2_BRANCH is 100 times nav2_core's major version, plus its minor one.
#pragma once

#define NAV2_JAZZY 103
#define NAV2_LYRICAL 105

#include <memory>

#include <gridstar/client.hpp>
#include <nav2_core/global_planner.hpp>
#if NAV2_BRANCH >= NAV2_JAZZY
#include <nav2_core/planner_exceptions.hpp>
#else
#include <nav2_core/exceptions.hpp>
#endif

namespace gridstar_nav2 {

#if NAV2_BRANCH >= NAV2_LYRICAL
using Node = nav2::LifecycleNode;
using TransformBuffer = nav2::TransformBuffer::SharedPtr;
#else
using Node = rclcpp_lifecycle::LifecycleNode;
using TransformBuffer = std::shared_ptr<tf2_ros::Buffer>;
#endif

// As with NavFn, a blocked goal that has a tolerance is no valid path, after which Nav2 clears its costmaps and tries again.
[[noreturn]] inline void throwFailure(const gridstar::Answer& answer, [[maybe_unused]] bool has_tolerance) {
#if NAV2_BRANCH >= NAV2_JAZZY
  const auto& status = answer.status;
  if (status == "start_outside") throw nav2_core::StartOutsideMapBounds(answer.message);
  if (status == "goal_outside") throw nav2_core::GoalOutsideMapBounds(answer.message);
  if (status == "start_blocked") throw nav2_core::StartOccupied(answer.message);
  if (status == "goal_blocked" && !has_tolerance) throw nav2_core::GoalOccupied(answer.message);
  if (status == "timeout") throw nav2_core::PlannerTimedOut(answer.message);
  if (status == "cancelled") throw nav2_core::PlannerCancelled(answer.message);
  throw nav2_core::NoValidPathCouldBeFound(answer.message);
#else
  throw nav2_core::PlannerException(answer.message);
#endif
}

}  // namespace gridstar_nav2
