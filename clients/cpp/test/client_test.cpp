// Runs the scenario that its argument names against the program that GRIDSTAR names, or lists them all.
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <thread>

#include "gridstar/client.hpp"
#include "gridstar/host.hpp"

using namespace std::chrono_literals;
using gridstar::Client;
using gridstar::Options;
using gridstar::Pose;

#define REQUIRE(condition) ((condition) ? void() : throw std::logic_error("line " + std::to_string(__LINE__) + ": " #condition))

namespace {

constexpr unsigned char kLethal = 254;
constexpr Pose kWest{1, 2.5, 0}, kEast{9, 2.5, 0};

struct Floor {
  std::size_t width = 200, height = 100;
  std::vector<unsigned char> costs = std::vector<unsigned char>(width * height);

  Floor& fill(std::size_t left, std::size_t bottom, std::size_t right, std::size_t top, unsigned char cost = kLethal) {
    for (auto y = bottom; y < top; y++) {
      std::fill_n(&costs[y * width + left], right - left, cost);
    }
    return *this;
  }

  gridstar::Costmap view() const { return {costs.data(), width, height, 0.05, {}, {}}; }
};

// Has the members of a PoseStamped.
struct Stamped {
  struct {
    gridstar::Point position;
    struct {
      double x, y, z, w;
    } orientation;
  } pose;
};

std::vector<bool> haveHeadings(const std::vector<Stamped>& poses) {
  std::vector<bool> have;
  for (const auto& via : gridstar::viaPointsOf(poses)) {
    have.push_back(via.has_heading);
  }
  return have;
}

// Returns the process that has this one as its parent, or 0.
pid_t child(pid_t parent = getpid()) {
  pid_t found = 0;
  std::ifstream("/proc/" + std::to_string(parent) + "/task/" + std::to_string(parent) + "/children") >> found;
  return found;
}

void signalChild(int signal) {
  REQUIRE(child() > 0);
  kill(child(), signal);
  siginfo_t stopped;
  if (signal == SIGSTOP) {  // its threads may run on for a while
    waitid(P_ALL, 0, &stopped, WSTOPPED);
  }
}

bool throwsWith(const std::string& text, const std::function<void()>& work) {
  try {
    work();
  } catch (const gridstar::Error& error) {
    std::cerr << error.what() << "\n";
    return std::string(error.what()).find(text) != std::string::npos;
  }
  return false;
}

// A client whose robot cannot turn in either passage, and which would search for long.
void makeHopeless(Client& client) {
  client.configure({"footprint=[[0.65,0.2],[-0.15,0.2],[-0.15,-0.2],[0.65,-0.2]]", "max_planning_time=0", "max_search_mb=2000"});
  auto halls = Floor{1060, 1000}.fill(500, 0, 560, 1000);
  for (const std::size_t y : {480U, 780U}) {
    halls.fill(500, y, 536, y + 11, 0).fill(525, y, 536, y + 51, 0).fill(525, y + 40, 560, y + 51, 0);
  }
  client.setCostmap(halls.view());
}

// Returns the options for a script that stands in for gridstar.
Options impostor(const std::string& script) {
  std::ofstream("impostor") << "#!/bin/sh\n" << script << "\n";
  chmod("impostor", 0700);
  return {"", "./impostor", 100ms};
}

// The parent is killed while its child runs or is stopped. This process then inherits the child, and sees it end.
void killParent(int signal_to_child) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t parent = fork();
  if (parent == 0) {
    setsid();
    Client client;
    client.configure({});
    signalChild(signal_to_child);
    raise(SIGKILL);
  }
  REQUIRE(waitpid(parent, nullptr, 0) == parent);
  REQUIRE(wait(nullptr) > 0);
}

const std::map<std::string, std::function<void()>> kScenarios{
    {"plans, keeps and explains",
     [] {
       Client client;
       REQUIRE(throwsWith("no costmap", [&] { client.plan(kWest, kEast); }));
       client.setCostmap(Floor().view());
       const auto first = client.plan(kWest, kEast);
       REQUIRE(first.ok() && !first.kept && first.poses.front().x == 1 && first.poses.back().x == 9 && first.length < 8.01);
       REQUIRE(client.plan({2, 2.5, 0}, kEast).kept);
       client.setCostmap(Floor().fill(100, 0, 102, 46).fill(100, 54, 102, 100).view());
       const auto shut = client.plan(kWest, kEast);
       REQUIRE(shut.status == "no_path" && shut.poses.empty() && shut.gap.size() == 2 && shut.message.find("0.40 m") != std::string::npos);
     }},
    {"plans through via points, and drops those that are passed",
     [] {
       Client client;
       client.setCostmap(Floor().view());
       const std::vector<gridstar::Via> via{{{3, 4, 0}, false}, {{7, 1, -2}, true}};
       const auto whole = client.planThrough(kWest, via, kEast);
       REQUIRE(whole.ok() && whole.via_passed == 0 && whole.via_indices.size() == 2);
       const auto first = whole.poses.at(whole.via_indices[0]), second = whole.poses.at(whole.via_indices[1]);
       REQUIRE(std::hypot(first.x - 3, first.y - 4) < 1e-6 && std::hypot(second.x - 7, second.y - 1) < 1e-6 && std::abs(second.yaw + 2) < 1e-6);
       const auto rest = client.planThrough(whole.poses.at(whole.via_indices[0] + 10), via, kEast);
       REQUIRE(rest.kept && rest.via_passed == 1 && rest.via_indices.size() == 1);
       REQUIRE(throwsWith("the limit is 1000", [&] { client.planThrough(kWest, std::vector<gridstar::Via>(1001), kEast); }));
     }},
    {"reads a via point's heading only if it is set",
     [] {
       const Stamped zeros{}, identity{{{}, {0, 0, 0, 1}}}, turned{{{}, {0, 0, 1, 0}}};
       REQUIRE(haveHeadings({identity, identity}) == std::vector<bool>({false, false}));
       REQUIRE(haveHeadings({zeros, identity, turned}) == std::vector<bool>({false, true, true}));
     }},
    {"follows every change of the costmap",
     [] {
       std::mt19937 random(1);
       Client live;
       live.configure({"replan_margin=0"});
       Floor floor;
       int solved = 0;
       for (int round = 0; round < 40; round++) {
         if (round % 10 == 9) {  // the same number of cells in another shape, and then more or fewer
           floor = std::vector<Floor>{{250, 80}, {300, 130}, {190, 70}, {200, 100}}[static_cast<std::size_t>(round / 10)];
         }
         for (int change = 0; change < 3; change++) {
           const auto x = 40 + random() % 100, y = random() % (floor.height - 10);
           live.setCostmap(floor.fill(x, y, x + 10, y + 1 + random() % 10, random() % 2 ? kLethal : static_cast<unsigned char>(random() % 200)).view());
         }
         Client fresh;
         fresh.setCostmap(floor.view());
         const auto got = live.plan(kWest, kEast), want = fresh.plan(kWest, kEast);
         REQUIRE(got.status == want.status && got.cost == want.cost && got.length == want.length);
         solved += got.ok();
       }
       REQUIRE(solved > 20);
     }},
    {"takes a host's footprint and offers its settings",
     [] {
       Client client({"nav2", ""});
       const auto settings = client.configure({"tolerance=0.25"}).settings;
       REQUIRE(std::any_of(settings.begin(), settings.end(), [](const auto& s) { return s.key == "tolerance" && s.value == "0.25" && s.kind == "float"; }));
       const auto floor = Floor().fill(100, 0, 102, 44).fill(100, 56, 102, 100);
       auto view = floor.view();
       client.setCostmap(view);
       REQUIRE(throwsWith("footprint", [&] { client.plan(kWest, kEast); }));
       for (const double half : {0.25, 0.35}) {
         view.footprint = {{half, half}, {half, -half}, {-half, -half}, {-half, half}};
         client.setCostmap(view);
         REQUIRE(client.plan(kWest, kEast).ok() == (half < 0.3));
       }
     }},
    {"keeps its settings through a refusal and a death",
     [] {
       Client client;
       client.configure({"robot_radius=0.6"});
       client.setCostmap(Floor().fill(100, 0, 102, 40).fill(100, 60, 102, 100).view());
       REQUIRE(throwsWith("robot_radius cannot be", [&] { client.configure({"robot_radius=small"}); }));
       REQUIRE(client.plan(kWest, kEast).status == "no_path");
       signalChild(SIGKILL);
       REQUIRE(client.plan(kWest, kEast).status == "no_path");
       client.setCostmap(Floor{0, 0}.view());
       REQUIRE(throwsWith("empty", [&] { client.plan(kWest, kEast); }));
       client.setCostmap(Floor().view());
       REQUIRE(client.plan(kWest, kEast).ok());
     }},
    {"plans nothing while its settings cannot be read again",
     [] {
       std::ofstream("robot.yaml") << "robot_radius: 0.6\n";
       Client client;
       client.configure({}, {"robot.yaml"});
       client.setCostmap(Floor().view());
       unlink("robot.yaml");
       signalChild(SIGKILL);
       for (int attempt = 0; attempt < 2; attempt++) {
         REQUIRE(throwsWith("robot.yaml", [&] { client.plan(kWest, kEast); }));
       }
     }},
    {"replaces a frozen child",
     [] {
       Client client;
       client.configure({"max_planning_time=0.5"});
       client.setCostmap(Floor().view());
       REQUIRE(client.plan(kWest, kEast).ok());
       signalChild(SIGSTOP);
       REQUIRE(throwsWith("did not answer in time", [&] { client.plan(kWest, kEast); }));
       REQUIRE(child() == 0 && client.plan(kWest, kEast).ok());
     }},
    {"cancels a search, and gives up on a child that freezes in one",
     [] {
       Client client;
       makeHopeless(client);
       REQUIRE(client.plan({5, 25, 0}, {48, 25, 0}, [polls = 0]() mutable { return ++polls > 3; }).status == "cancelled");
       REQUIRE(client.plan(kWest, kEast).ok());
       signalChild(SIGSTOP);
       REQUIRE(throwsWith("did not answer in time", [&] { client.plan(kWest, kEast, [] { return true; }); }));
     }},
    {"gives a search two children and no more",
     [] {
       Client client;
       makeHopeless(client);
       const auto crash = [] {
         signalChild(SIGKILL);
         return false;
       };
       REQUIRE(throwsWith("has ended", [&] { client.plan({5, 25, 0}, {48, 25, 0}, crash); }));
       REQUIRE(client.plan(kWest, kEast).ok());
     }},
    {"outlives the thread that started its child",
     [] {
       Client client;
       std::thread([&] { client.configure({}); }).join();
       const pid_t first = child();
       client.configure({});
       REQUIRE(first > 0 && child() == first);
     }},
    {"names what is wrong with another program",
     [] {
       const auto fails = [](const Options& options, const std::string& text) { return throwsWith(text, [&] { Client(options).configure({}); }); };
       REQUIRE(fails({"", "./absent"}, "cannot run ./absent"));
       REQUIRE(fails(impostor("exit 2"), "has ended"));
       REQUIRE(fails(impostor("exec sleep 1000"), "did not answer in time"));
       REQUIRE(fails(impostor("exec yes Usage:"), "does not speak"));
       REQUIRE(fails(impostor(R"(printf '\16\0\0\0\12\0\0\0protocol=7'; exec sleep 1000)"), "speaks protocol '7'"));
       REQUIRE(fails(impostor(R"(printf '\5\0\0\0\377\377\377\377='; exec sleep 1000)"), "malformed"));
     }},
    {"leaves no child when killed", [] { killParent(0); }},
    {"leaves no frozen child when killed", [] { killParent(SIGSTOP); }},
};

}  // namespace

int main(int count, char** arguments) {
  for (const auto& [name, scenario] : kScenarios) {
    if (count < 2) {
      std::cout << name << "\n";
    } else if (name == arguments[1]) {
      scenario();
      REQUIRE(child() == 0);
      std::cout << "passed\n";
    }
  }
}
