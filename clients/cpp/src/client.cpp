#include "gridstar/client.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "child.hpp"
#include "frame.hpp"
#include "shared_costs.hpp"

namespace gridstar {
namespace {

using Seconds = Child::Seconds;

constexpr Seconds kReadingFiles{5};
constexpr Seconds kLongestPlan{3600};  // under max_planning_time 0
constexpr double kSlowestCellsASecond = 2e6;

class Refusal : public Error {
  using Error::Error;
};

Answer answerOf(const Frame& reply) {
  Answer answer;
  answer.status = reply.text("status");
  answer.message = reply.text("message");
  answer.poses = reply.numbers<Pose>("poses");
  for (const double index : reply.numbers<double>("via_indices")) {
    answer.via_indices.push_back(static_cast<std::size_t>(index));
  }
  answer.via_passed = static_cast<std::size_t>(reply.number("via_passed"));
  answer.cost = reply.number("cost");
  answer.length = reply.number("length");
  answer.body_clearance = reply.number("body_clearance");
  answer.goal_offset = reply.number("goal_offset");
  answer.escape_length = reply.number("escape_length");
  answer.kept = reply.text("kept") == "true";
  answer.place = reply.numbers<Point>("place");
  answer.gap = reply.numbers<Point>("gap");
  answer.nearest = reply.numbers<Point>("nearest");
  return answer;
}

Configuration configurationOf(const Frame& reply) {
  Configuration configuration{{}, reply.texts("warning")};
  const auto keys = reply.texts("key"), values = reply.texts("value"), docs = reply.texts("doc"), kinds = reply.texts("kind");
  for (std::size_t i = 0; i < std::min({keys.size(), values.size(), docs.size(), kinds.size()}); i++) {
    configuration.settings.push_back({keys[i], values[i], docs[i], kinds[i]});
  }
  return configuration;
}

}  // namespace

// What a new child has to be told, and how much of it the present one knows.
class Client::Session {
 public:
  explicit Session(Options options) : options_(std::move(options)) {}

  Configuration configure(const Frame& settings) {
    return withChild([&] {
      const auto reply = sendSettings(settings);
      settings_ = settings;
      return configurationOf(reply);
    });
  }

  void setCostmap(const Costmap& costmap) {
    if (child_) {
      child_->rouse();
    }
    auto map = Frame::call("map");
    map.add("encoding", "costs").addNumbers<double>("size", {static_cast<double>(costmap.width), static_cast<double>(costmap.height)});
    map.addNumbers<double>("resolution", {costmap.resolution}).addNumbers<Pose>("origin", {costmap.origin});
    map.addNumbers("footprint", costmap.footprint);
    knows_map_ = knows_map_ && map.bytes() == map_.bytes();
    map_ = map;
    map_time_ = Seconds(static_cast<double>(costmap.width * costmap.height) / kSlowestCellsASecond);
    costs_.copy(costmap);
  }

  Answer plan(const Frame& request, const std::function<bool()>& cancelled) {
    if (map_.bytes() == Frame().bytes()) {
      throw Error("there is no costmap yet");
    }
    return withChild([&] {
      if (!knows_settings_) {
        sendSettings(settings_);
      }
      std::vector<Frame> requests;
      const auto rows = costs_.takeChangedRows();
      if (!std::exchange(knows_map_, false)) {
        requests.push_back(map_);
      } else if (!rows.empty()) {
        requests.push_back(Frame::call("refresh").addNumbers("rows", rows));
      }
      requests.push_back(request);
      const auto replies = call(requests, map_time_ + plan_time_, cancelled);
      knows_map_ = true;
      auto answer = answerOf(replies.back());
      answer.warnings = replies.front().texts("warning");
      return answer;
    });
  }

 private:
  // A child that is found dead may have been so for long, so the work gets a second one.
  template <typename Work>
  auto withChild(const Work& work) -> decltype(work()) {
    for (bool fresh = !child_;; fresh = true) {
      try {
        if (!child_) {
          knows_settings_ = knows_map_ = false;
          child_.emplace(options_, costs_.memory());
        }
        return work();
      } catch (const Refusal&) {
        throw;
      } catch (const Died&) {
        child_.reset();
        if (fresh) {
          throw;
        }
      } catch (...) {
        child_.reset();  // its reply may be yet to come
        throw;
      }
    }
  }

  std::vector<Frame> call(const std::vector<Frame>& requests, Seconds allowed, const std::function<bool()>& cancelled = {}) {
    auto replies = child_->call(requests, allowed, cancelled);
    for (const auto& reply : replies) {
      if (reply.text("status") == "error") {
        throw Refusal(reply.text("message"));
      }
    }
    return replies;
  }

  Frame sendSettings(const Frame& settings) {
    auto reply = call({settings}, kReadingFiles + map_time_).front();
    const Seconds limit(reply.number("time_limit"));
    plan_time_ = limit > Seconds(0) ? limit : kLongestPlan;
    knows_settings_ = true;
    return reply;
  }

  Options options_;
  SharedCosts costs_;
  Frame settings_ = Frame::call("configure"), map_;
  Seconds plan_time_{0}, map_time_{0};

  std::optional<Child> child_;
  bool knows_settings_ = false, knows_map_ = false;
};

Client::Client(Options options) : session_(std::make_unique<Session>(std::move(options))) {}

Client::~Client() = default;

Configuration Client::configure(const std::vector<std::string>& settings, const std::vector<std::string>& files) {
  auto request = Frame::call("configure");
  for (const auto& file : files) {
    request.add("config", file);
  }
  for (const auto& setting : settings) {
    request.add("set", setting);
  }
  return session_->configure(request);
}

void Client::setCostmap(const Costmap& costmap) { session_->setCostmap(costmap); }

Answer Client::plan(Pose start, Pose goal, const std::function<bool()>& cancelled) { return planThrough(start, {}, goal, cancelled); }

Answer Client::planThrough(Pose start, const std::vector<Via>& via, Pose goal, const std::function<bool()>& cancelled) {
  std::vector<double> rows;
  for (const auto& [pose, has_heading] : via) {
    rows.insert(rows.end(), {pose.x, pose.y, pose.yaw, has_heading ? 1.0 : 0.0});
  }
  return session_->plan(Frame::call("plan").addNumbers<Pose>("queries", {start, goal}).addNumbers("via", rows).add("keep", "true"), cancelled);
}

}  // namespace gridstar
