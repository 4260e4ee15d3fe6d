package node_test

import (
	"context"
	"image"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/prereq"
	"gridstar/test/workload"
)

// BenchmarkWithdrawal times the way from a patch that blocks the path, and from a cancel, to the empty Path, over TCPROS.
// Rounds take turns: with the node idle, and with hopeless make_plan calls back to back. Busy may take twice as long.
func BenchmarkWithdrawal(b *testing.B) {
	r := newRig(b)
	r.maps.Publish(message(workload.DogLegs()))
	r.startPlanner("footprint=[[0.65,0.2],[-0.15,0.2],[-0.15,-0.2],[0.65,-0.2]]")
	patches, emptied := r.patcher(), make(chan time.Time, 1)
	must(ros.NewSubscriber(ros.SubscriberConf[msg.Path]{Node: r.join("follower"), Topic: "gridstar/plan", Callback: func(p *msg.Path) {
		if len(p.Poses) == 0 && len(emptied) == 0 {
			emptied <- time.Now()
		}
	}}))(b)
	triggers := map[string]func(){
		"blocked": func() { patches.Publish(block(70, 18, 1, 4, costmap.OccupancyFull)) },
		"cancel":  func() { r.cancels.Publish(&msg.Empty{}) },
	}
	samples, y := map[string][]time.Duration{}, 1.0
	sample := func(load string) {
		for range 20 {
			for name, trigger := range triggers {
				y += 1e-4
				patches.Publish(block(70, 18, 1, 4, 0))
				time.Sleep(10 * time.Millisecond)
				r.goals.Publish(at(6, y))
				r.awaitPathTo(6, y)
				time.Sleep(10 * time.Millisecond)
				for len(emptied) > 0 {
					<-emptied
				}
				began := time.Now()
				trigger()
				samples[name+load] = append(samples[name+load], (<-emptied).Sub(began))
			}
		}
	}
	for b.Loop() {
		sample("-idle")
		stop := r.background(func(ctx context.Context) error {
			for ctx.Err() == nil {
				request := &msg.GetPlanRequest{Start: *at(5, 25), Goal: *at(48, 25+rand.Float64())}
				_ = r.robot.CallService(ctx, "gridstar/make_plan", msg.GetPlan, request, new(msg.GetPlanResponse))
			}
			return nil
		})
		r.awaitSearch()
		sample("-busy")
		stop()
	}
	share := func(name string, percent int) float64 {
		slices.Sort(samples[name])
		return float64(samples[name][len(samples[name])*percent/100].Microseconds())
	}
	for name := range samples {
		b.ReportMetric(share(name, 50), name+"-µs")
		b.ReportMetric(share(name, 95), name+"-p95-µs")
	}
	for name := range triggers {
		if idle, busy := share(name+"-idle", 50), share(name+"-busy", 50); busy > 2*idle {
			b.Errorf("%s takes %v µs when busy, and %v µs when idle", name, busy, idle)
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkScans drives a robot at 1 m/s through the Nav2 warehouse, among 150 crates that are on no map. Its laser has
// 1,080 beams at 40 Hz and 1 cm of noise. The whole process, with the senders and the master, may use 5 % of a core.
func BenchmarkScans(b *testing.B) {
	const period, scans = time.Second / 40, 400
	grid, random := must(mapfile.Load(prereq.Data(b, "maps/nav2_warehouse/warehouse.yaml")))(b).Grid, rand.New(rand.NewPCG(1, 2))
	world := &costmap.Grid{Geometry: grid.Geometry, Data: slices.Clone(grid.Data)}
	for range 150 {
		workload.Fill(world, image.Rect(0, 0, 14, 14).Add(image.Pt(random.IntN(grid.Width-14), random.IntN(grid.Height-14))))
	}
	from, to := grid.Centre(image.Pt(100, 100)), grid.Centre(image.Pt(900, 1550))
	ends := planner.Request{Start: costmap.Pose{X: from.X, Y: from.Y}, Goal: costmap.Pose{X: to.X, Y: to.Y}, Tolerance: 3}
	route := must(must(planner.New(workload.Costs(world), planner.DefaultOptions()))(b).Plan(b.Context(), ends))(b).Poses
	poses, sweeps := make([]costmap.Pose, scans), make([]*msg.LaserScan, scans)
	for i := range poses {
		poses[i] = route[int(float64(i)*period.Seconds()/grid.Resolution)]
		sweeps[i] = workload.Sweep(world, poses[i], 1080, random)
		sweeps[i].Header.FrameID = "base_link"
	}

	r, goal := newRig(b), route[len(route)-1]
	r.maps.Publish(message(grid))
	r.startPlanner("pose_topic=", "scan_topic=scan", "planner_frequency=1")
	laser, transforms := latched[msg.LaserScan](b, r.robot, "scan"), latched[msg.TFMessage](b, r.robot, "/tf")
	r.goals.Publish(at(goal.X, goal.Y))
	time.Sleep(time.Second) // for the tables
	used, began, ticks := processorTime(), time.Now(), time.Tick(period)
	for b.Loop() {
		for i, scan := range sweeps {
			pose := bridge.PoseMessage(poses[i])
			scan.Header.Stamp = msg.TimeOf(<-ticks)
			transforms.Publish(&msg.TFMessage{Transforms: []msg.TransformStamped{{
				Header: msg.Header{Stamp: scan.Header.Stamp, FrameID: "map"}, ChildFrameID: "base_link",
				Transform: msg.Transform{Translation: pose.Position, Rotation: pose.Orientation},
			}}})
			laser.Publish(scan)
		}
	}
	percent := 100 * float64(processorTime()-used) / float64(time.Since(began))
	b.ReportMetric(percent, "%core")
	b.ReportMetric(float64(len(r.plans.all())), "paths")
	r.awaitPathTo(goal.X, goal.Y)
	if percent > 5 {
		b.Errorf("it takes %.1f %% of a core", percent)
	}
}
