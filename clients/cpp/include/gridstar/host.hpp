// What the plugins for Nav2 and move_base share. Their ROS types have the same members, so templates serve both.
#pragma once

#include <algorithm>
#include <cmath>
#include <mutex>
#include <string>
#include <vector>

#include "gridstar/client.hpp"

namespace gridstar {

// Hands a Costmap2DROS to a client, under the costmap's lock.
template <typename CostmapROS>
void handOver(CostmapROS& host, Client& client) {
  auto& costs = *host.getCostmap();
  const std::lock_guard lock(*costs.getMutex());
  Costmap view{costs.getCharMap(), costs.getSizeInCellsX(), costs.getSizeInCellsY(), costs.getResolution(), {costs.getOriginX(), costs.getOriginY(), 0}, {}};
  for (const auto& corner : host.getRobotFootprint()) {
    view.footprint.push_back({corner.x, corner.y});
  }
  client.setCostmap(view);
}

// The quaternion need not be of unit length, and one of all zeros has yaw 0.
template <typename PoseStamped>
Pose poseOf(const PoseStamped& stamped) {
  const auto& q = stamped.pose.orientation;
  const double yaw = std::atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z);
  return {stamped.pose.position.x, stamped.pose.position.y, yaw};
}

// A via point has no heading if its quaternion is all zeros, or if all of them have the identity, as unset ones do.
template <typename PoseStamped>
std::vector<Via> viaPointsOf(const std::vector<PoseStamped>& poses) {
  const auto has_axis = [](const auto& q) { return q.x != 0 || q.y != 0 || q.z != 0; };
  const bool all_identity = std::all_of(poses.begin(), poses.end(), [&](const auto& stamped) {
    return !has_axis(stamped.pose.orientation) && stamped.pose.orientation.w != 0;
  });
  std::vector<Via> via;
  for (const auto& stamped : poses) {
    const auto& q = stamped.pose.orientation;
    via.push_back({poseOf(stamped), !all_identity && (has_axis(q) || q.w != 0)});
  }
  return via;
}

// Appends poses to a Path, each with the path's header.
template <typename Path>
void appendPoses(const std::vector<Pose>& poses, Path& path) {
  typename decltype(path.poses)::value_type stamped;
  stamped.header = path.header;
  path.poses.reserve(path.poses.size() + poses.size());
  for (const auto& pose : poses) {
    stamped.pose.position.x = pose.x;
    stamped.pose.position.y = pose.y;
    stamped.pose.orientation.z = std::sin(pose.yaw / 2);
    stamped.pose.orientation.w = std::cos(pose.yaw / 2);
    path.poses.push_back(stamped);
  }
}

// Returns a MarkerArray that clears the earlier explanation, and draws that of a failure.
template <typename MarkerArray, typename Header>
MarkerArray markersOf(const Answer& answer, Pose goal, const Header& header) {
  using Marker = typename decltype(MarkerArray::markers)::value_type;
  constexpr double kLineWidth = 0.05, kDotSize = 0.2, kTextHeight = 0.25, kLabelAbove = 0.4;
  Marker blank;
  blank.header = header;
  blank.pose.orientation.w = 1;
  blank.frame_locked = true;
  MarkerArray all;
  all.markers.push_back(blank);
  all.markers.back().action = Marker::DELETEALL;

  const auto add = [&](const std::string& name, int type, Point at, double size) -> Marker& {
    auto& marker = all.markers.emplace_back(blank);
    marker.ns = name;
    marker.type = type;
    marker.pose.position.x = at.x;
    marker.pose.position.y = at.y;
    marker.scale.x = type == Marker::TEXT_VIEW_FACING ? 0 : size;
    marker.scale.y = type == Marker::SPHERE ? size : 0;
    marker.scale.z = type == Marker::LINE_LIST ? 0 : size;
    (name == "nearest" ? marker.color.g : marker.color.r) = 0.8F;
    marker.color.a = 1;
    return marker;
  };
  if (!answer.gap.empty()) {
    auto& line = add("gap", Marker::LINE_LIST, {}, kLineWidth);
    for (const auto& side : answer.gap) {
      line.points.emplace_back().x = side.x;
      line.points.back().y = side.y;
    }
  } else if (!answer.place.empty()) {
    add("place", Marker::SPHERE, answer.place[0], kDotSize);
  }
  if (!answer.nearest.empty()) {
    add("nearest", Marker::SPHERE, answer.nearest[0], kDotSize);
  }
  if (!answer.ok() && answer.status != "cancelled") {
    const auto at = answer.place.empty() ? Point{goal.x, goal.y} : answer.place[0];
    auto& text = add("label", Marker::TEXT_VIEW_FACING, {at.x, at.y + kLabelAbove}, kTextHeight).text;
    text = answer.message;
    for (std::size_t clause; (clause = text.find("; ")) != text.npos;) {
      text.replace(clause, 2, "\n");
    }
  }
  return all;
}

}  // namespace gridstar
