// The Gazebo half of the bridge: a system plugin for `gzserver -s`, with no ROS in it. Every 40 ms
// of sim time it writes a report to the socket $BRIDGE_SOCKET, and holds the world still until an
// order comes back. Both are as in bridge_test.go.
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include <gazebo/common/Events.hh>
#include <gazebo/common/Plugin.hh>
#include <gazebo/physics/physics.hh>
#include <gazebo/sensors/RaySensor.hh>
#include <gazebo/sensors/SensorsIface.hh>

namespace gazebo {

struct Report {
  double time, x, y, yaw, contacts, models;
  double beams;  // if not zero, a Laser and this many ranges follow
};

struct Laser {
  double x, y, z, qx, qy, qz, qw;  // on the robot
  double angleMin, angleMax, angleStep, rangeMin, rangeMax;
};

struct Order {
  double left, right;  // wheel speeds, in radians a second
  double crateNorth;   // metres to move the model "crate" by
  double modelSize;    // bytes of SDF that follow: a model to put in the world
};

class Bridge : public SystemPlugin {
 public:
  void Load(int, char **) override {
    sockaddr_un address{AF_UNIX};
    std::strncpy(address.sun_path, std::getenv("BRIDGE_SOCKET"), sizeof address.sun_path - 1);
    peer = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(peer, reinterpret_cast<sockaddr *>(&address), sizeof address) != 0) _exit(1);
    stepped = event::Events::ConnectWorldUpdateEnd([this] { Step(); });
  }

 private:
  static constexpr double period = 0.04;      // seconds
  static constexpr double wheelTorque = 1.0;  // newton metres, as in robot.sdf

  void Step() {
    auto world = physics::get_world();
    auto manager = world->Physics()->GetContactManager();
    if (world->Iterations() <= 1) {
      manager->SetNeverDropContacts(true);
      world->Physics()->SetRealTimeUpdateRate(0);  // the orders set the pace
    }
    for (unsigned i = 0; i < manager->GetContactCount(); i++) {
      auto contact = manager->GetContact(i);
      auto a = contact->collision1->GetModel()->GetName(), b = contact->collision2->GetModel()->GetName();
      if ((a == "robot" || b == "robot") && a != "ground" && b != "ground") contacts++;
    }
    double now = world->SimTime().Double();
    if (now < due) return;
    due += period;

    auto robot = world->ModelByName("robot");
    auto pose = robot ? robot->WorldPose() : ignition::math::Pose3d();
    auto laser = std::dynamic_pointer_cast<sensors::RaySensor>(sensors::get_sensor("laser"));
    std::vector<double> ranges;
    if (laser && now - scanned > 1 / laser->UpdateRate() - period / 2) {
      laser->Update(true);  // here and not in Gazebo's sensor thread, so that the scan is of this instant
      laser->Ranges(ranges);
      scanned = now;
    }
    Report report{now, pose.Pos().X(), pose.Pos().Y(), pose.Rot().Yaw(), contacts, double(world->ModelCount()), double(ranges.size())};
    Send(&report, sizeof report);
    if (!ranges.empty()) {
      auto at = laser->Pose().Pos();
      auto turn = laser->Pose().Rot();
      Laser about{at.X(), at.Y(), at.Z(), turn.X(), turn.Y(), turn.Z(), turn.W(), laser->AngleMin().Radian(),
                  laser->AngleMax().Radian(), laser->AngleResolution(), laser->RangeMin(), laser->RangeMax()};
      Send(&about, sizeof about);
      Send(ranges.data(), ranges.size() * sizeof(double));
    }

    Order order;
    Receive(&order, sizeof order);
    if (order.modelSize > 0) {
      std::string model(size_t(order.modelSize), '\0');
      Receive(model.data(), model.size());
      world->InsertModelString(model);
    }
    if (order.crateNorth != 0) {
      auto crate = world->ModelByName("crate");
      auto place = crate->WorldPose();
      place.Pos().Y() += order.crateNorth;
      crate->SetWorldPose(place);
    }
    if (robot) {
      Drive(robot->GetJoint("left_wheel_joint"), order.left);
      Drive(robot->GetJoint("right_wheel_joint"), order.right);
    }
  }

  // The simulation ends when the other half hangs up.
  void Send(const void *data, size_t size) {
    if (send(peer, data, size, MSG_NOSIGNAL) != ssize_t(size)) _exit(0);
  }

  void Receive(void *data, size_t size) {
    if (recv(peer, data, size, MSG_WAITALL) != ssize_t(size)) _exit(0);
  }

  static void Drive(const physics::JointPtr &wheel, double speed) {
    wheel->SetParam("fmax", 0, wheelTorque);
    wheel->SetParam("vel", 0, speed);
  }

  int peer = -1;
  double due = 0, scanned = 0, contacts = 0;
  event::ConnectionPtr stepped;
};

GZ_REGISTER_SYSTEM_PLUGIN(Bridge)

}  // namespace gazebo
