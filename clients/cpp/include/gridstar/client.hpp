// A client of `gridstar serve`, with no ROS in it. Lengths are in metres and angles in radians, in the costmap's frame.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace gridstar {

struct Point {
  double x = 0, y = 0;
};

struct Pose {
  double x = 0, y = 0, yaw = 0;
};

// A point that a path passes through.
struct Via {
  Pose pose;
  bool has_heading = false;  // otherwise the robot drives through at any heading
};

// A view of cost bytes as costmap_2d holds them, row by row from y = 0.
struct Costmap {
  const unsigned char* costs = nullptr;
  std::size_t width = 0, height = 0;
  double resolution = 0;
  Pose origin;                   // the outer corner of the first cell
  std::vector<Point> footprint;  // the host's, padded; without a host the settings give the body
};

// A setting that a host offers as a parameter.
struct Setting {
  std::string key, value, doc;
  std::string kind;  // of the value: bool, int, float or text
};

struct Configuration {
  std::vector<Setting> settings;  // none without a host
  std::vector<std::string> warnings;
};

struct Answer {
  std::string status;  // ok, no_path, start_blocked, goal_blocked, start_outside, goal_outside, timeout or cancelled
  std::string message;
  std::vector<Pose> poses;  // none unless ok
  std::vector<std::size_t> via_indices;  // into poses, for each via point but those that are passed
  std::size_t via_passed = 0;            // how many are behind the robot, on a kept route; 0 for a host
  double cost = 0, length = 0, body_clearance = 0, goal_offset = 0, escape_length = 0;
  bool kept = false;  // it is the rest of the previous path to this goal

  // What explains a failure; each is empty if it does not apply.
  std::vector<Point> place, gap, nearest;
  std::vector<std::string> warnings;  // about a new costmap

  bool ok() const { return status == "ok"; }
};

// The child refused a request, could not be started, died or froze. The client can still be used.
class Error : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  std::string host;     // nav2, move_base, or empty
  std::string program;  // empty: what GRIDSTAR names, or else the one installed with this code, or else the one on PATH
  // How long past its own time limit the child may take before it counts as frozen.
  std::chrono::milliseconds patience{2000};
};

// Plans through a child process, which it starts when it is first needed, and again after it has died or frozen.
// Every call is bounded in time. The child ends with the client, or with this process however that ends.
// A client is for one thread at a time.
class Client {
 public:
  explicit Client(Options options = {});
  ~Client();

  // Replaces all the settings with those of some files, and then of KEY=VALUE texts. After an Error the old ones stay.
  Configuration configure(const std::vector<std::string>& settings, const std::vector<std::string>& files = {});

  // Copies what has changed in a costmap. It does not wait for the child, so it may run under the costmap's lock.
  void setCostmap(const Costmap& costmap);

  // Plans on the latest costmap. The route to a goal is kept until it is blocked, or another is cheaper by replan_margin.
  // `cancelled` is polled meanwhile.
  Answer plan(Pose start, Pose goal, const std::function<bool()>& cancelled = {});

  // Is plan, for one path through some points in turn. Without a host, a kept route leaves out those that the robot has passed.
  Answer planThrough(Pose start, const std::vector<Via>& via, Pose goal, const std::function<bool()>& cancelled = {});

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace gridstar
