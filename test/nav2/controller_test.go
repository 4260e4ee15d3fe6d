package nav2_test

import (
	"image"
	"math"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/test/safetytest"
	"gridstar/test/workload"
)

// controllers gives Nav2's controllers the least that they need beyond its parameter file, which is for MPPI.
const controllers = `controller_server:
  ros__parameters:
    controller_plugins: [FollowPath, PurePursuit, DWB]
    PurePursuit: {plugin: 'nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController'}
    DWB:
      plugin: dwb_core::DWBLocalPlanner
      critics: [RotateToGoal, Oscillation, BaseObstacle, GoalAlign, PathAlign, PathDist, GoalDist]
      max_vel_x: 0.26
      max_speed_xy: 0.26
      max_vel_theta: 1.0
      acc_lim_x: 2.5
      decel_lim_x: -2.5
      acc_lim_theta: 3.2
      decel_lim_theta: -3.2
      xy_goal_tolerance: 0.25
      BaseObstacle.scale: 0.02
      PathAlign: {scale: 32.0, forward_point_distance: 0.1}
      GoalAlign: {scale: 24.0, forward_point_distance: 0.1}
      PathDist.scale: 32.0
      GoalDist.scale: 24.0
      RotateToGoal.scale: 32.0
`

// A simulated differential drive with a laser follows the controller's commands. As in Nav2's behaviour tree, a new path
// is planned and sent once a second. There are no recoveries, and one crate is on no map.
func TestControllersReachTenGoals(t *testing.T) {
	const north, west, south = math.Pi / 2, math.Pi, -math.Pi / 2
	goals := []costmap.Pose{
		{X: 4.7, Y: 1.5, Yaw: north}, {X: 6.5, Y: 4.2, Yaw: north}, {X: 4.6, Y: 5.9, Yaw: west}, {X: 6.5, Y: 7.5, Yaw: north}, {X: 8.6, Y: 9.6},
		{X: 10, Y: 8.9}, {X: 14, Y: 8.9, Yaw: south}, {X: 12.6, Y: 6.5, Yaw: west}, {X: 14, Y: 4, Yaw: south}, {X: 12, Y: 0.9, Yaw: west},
	}
	world := workload.Fill(exampleMap(), image.Rect(238, 174, 246, 182))
	for name, id := range map[string]string{"MPPI": "FollowPath", "PurePursuit": "PurePursuit", "DWB": "DWB"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, exampleMap())
			if r.branch != jazzy {
				t.Skip("the controllers' parameters and messages here are Jazzy's")
			}
			robot := robot{rig: r, world: world, pose: costmap.Pose{X: 1.5, Y: 1.5}, gap: 1}
			r.startPlanner(robot.pose)
			r.spawn("nav2_controller", "controller_server", controllers)
			r.transition("controller_server", configure, activate)
			time.Sleep(time.Second) // until its tf buffer reaches back to the present
			began := time.Now()
			for _, goal := range goals {
				robot.drive(id, goal)
			}
			t.Logf("%.1f m in %.0f s along %d paths, with a least gap of %.3f m", robot.driven, time.Since(began).Seconds(), robot.paths, robot.gap)
		})
	}
}

type robot struct {
	*rig
	world          *costmap.Grid
	pose, velocity costmap.Pose
	driven, gap    float64
	paths          int
}

func (r *robot) drive(controller string, goal costmap.Pose) {
	const step, stepsPerPlan, stepsPerScan, mostSteps = 25 * time.Millisecond, 40, 4, 8000
	walls, ticks := safetytest.Walls(r.world), time.Tick(step)
	for i := range mostSteps {
		if i%stepsPerPlan == 0 {
			r.path(r.pose, goal)
			r.do(command{What: "follow", Name: controller})
			r.paths++
		}
		<-ticks
		seen := r.world
		if i%stepsPerScan != 0 {
			seen = nil
		}
		heard := r.place(r.pose, r.velocity, seen)
		if heard.State == succeeded && r.pose.Point().Distance(goal.Point()) < 0.35 && math.Abs(r.pose.TurnTo(goal)) < 0.35 {
			return
		}
		if r.gap = walls.Gap(stockRobot, r.pose, r.gap); heard.State != 0 || r.gap == 0 {
			r.tb.Fatalf("at %v on the way to %v, the controller's state is %d and the gap %v m", r.pose, goal, heard.State, r.gap)
		}
		r.velocity = heard.Poses[0]
		distance := r.velocity.X * step.Seconds()
		r.pose.X += distance * math.Cos(r.pose.Yaw)
		r.pose.Y += distance * math.Sin(r.pose.Yaw)
		r.pose.Yaw += r.velocity.Yaw * step.Seconds()
		r.driven += math.Abs(distance)
	}
	r.tb.Fatalf("the robot is still at %v on the way to %v", r.pose, goal)
}
