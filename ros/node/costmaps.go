package node

import (
	"context"
	"errors"
	"image"
	"time"

	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// repairDelay is how long a whole grid gets to arrive, and how often a stalled subscriber is paid for.
const repairDelay = time.Second

// costmapFeed publishes the costmap whole on connecting and reshaping, and else in patches.
//
// A subscriber's copy can go wrong only where a patch has been: one was dropped, or sent before it had connected,
// or changed places with a whole grid on the other connection. Sending those cells again repairs it.
type costmapFeed struct {
	grids   *ros.Publisher[msg.OccupancyGrid]
	patches *ros.Publisher[msg.OccupancyGridUpdate]

	patched  image.Rectangle // holds every patch since there have been subscribers
	repairAt time.Time       // by the wall clock; zero if no repair is owed
}

func (l *loop) advertiseCostmap() error {
	var errs [2]error
	l.costmap.grids, errs[0] = ros.NewPublisher(ros.PublisherConf[msg.OccupancyGrid]{
		Node: l.node, Topic: bridge.CostmapTopic, Latch: true, QueueSize: 1,
		OnConnect: greeting(l, func() *msg.OccupancyGrid {
			l.costmap.repairLater()
			return l.bridge.Costmap(l.node.Now())
		}),
	})
	l.costmap.patches, errs[1] = ros.NewPublisher(ros.PublisherConf[msg.OccupancyGridUpdate]{
		Node: l.node, Topic: bridge.CostmapUpdates.Subscription(l.node.Resolve),
		OnConnect: greeting(l, func() *msg.OccupancyGridUpdate { return l.bridge.CostmapPatch(l.node.Now(), l.costmap.patched) }),
	})
	return errors.Join(errs[:]...)
}

// greeting has the loop build a new subscriber's first message.
func greeting[T any](l *loop, build func() *T) func() *T {
	return func() *T {
		m, _ := ask(context.Background(), l, build)
		return m
	}
}

func (f *costmapFeed) repairLater() { f.repairAt = time.Now().Add(repairDelay) }

func (l *loop) publishCostmap() {
	f, change := &l.costmap, l.bridge.TakeCostmapChange()
	switch {
	case f.grids.Subscribers()+f.patches.Subscribers() == 0:
		f.patched = image.Rectangle{}
	case change.Reshaped:
		if f.grids.Subscribers() > 0 {
			f.grids.Publish(l.bridge.Costmap(l.node.Now()))
		}
		f.repairLater()
	case !change.Area.Empty():
		f.patched = f.patched.Union(change.Area)
		dropped := f.patches.Dropped()
		if l.publishPatch(change.Area); f.patches.Dropped() != dropped && f.repairAt.IsZero() {
			f.repairLater()
		}
	}
	if !f.repairAt.IsZero() && !time.Now().Before(f.repairAt) {
		f.repairAt = time.Time{}
		l.publishPatch(f.patched) // it covers any patch that it pushes out of a queue
	}
}

func (l *loop) publishPatch(area image.Rectangle) {
	if l.costmap.patches.Subscribers() > 0 {
		if patch := l.bridge.CostmapPatch(l.node.Now(), area); patch != nil {
			l.costmap.patches.Publish(patch)
		}
	}
}
