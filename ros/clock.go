package ros

import (
	"sync/atomic"
	"time"

	"gridstar/ros/msg"
)

type clock struct {
	simulated bool
	stamp     atomic.Pointer[msg.Time]
}

// SimTime reports whether /use_sim_time was true when the node started. The node then holds the
// subscription to /clock itself; NodeConf.OnClock passes the messages on.
func (n *Node) SimTime() bool { return n.clock.simulated }

// Now returns ROS time. Sim time is the zero msg.Time until /clock speaks, and can stand still or
// jump back, so measure timeouts in wall time.
func (n *Node) Now() time.Time {
	if !n.clock.simulated {
		return time.Now()
	}
	if stamp := n.clock.stamp.Load(); stamp != nil {
		return stamp.Time()
	}
	return msg.Time{}.Time()
}

func (n *Node) followClock() error {
	if !n.clock.simulated {
		return nil
	}
	_, err := NewSubscriber(SubscriberConf[msg.Clock]{Node: n, Topic: "/clock", Callback: func(m *msg.Clock) {
		n.clock.stamp.Store(&m.Clock)
		if n.conf.OnClock != nil {
			n.conf.OnClock(m.Clock.Time())
		}
	}})
	return err
}
