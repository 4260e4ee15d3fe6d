package replay

import (
	"fmt"
	"sort"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
)

const (
	// clockSlack is how far two readings of /clock may disagree and still be of one clock.
	clockSlack = time.Second
	// clockStep is the least advance of /clock that is kept. It bounds the memory that a fast clock takes.
	clockStep = 5 * time.Millisecond
)

// tick is a reading of /clock and when it was recorded, in nanoseconds since the epoch.
type tick struct{ recorded, simulated int64 }

// OnSimTime returns a ROS 2 bag whose messages have the time that /clock last gave, if it was recorded on another clock,
// as by ros2 bag record without --use-sim-time. Any other bag is returned as it is.
func OnSimTime(b *bag.Reader, names Names) (_ *bag.Reader, retimed bool, err error) {
	topic := names.Resolve("/clock")
	if !hasROS2(b, topic, new(msg.Clock)) {
		return b, false, nil
	}
	ticks, err := readTicks(b, topic)
	if len(ticks) == 0 {
		return b, false, err
	}
	return b.Retimed(func(recorded time.Time) time.Time {
		next := sort.Search(len(ticks), func(i int) bool { return ticks[i].recorded > recorded.UnixNano() })
		return time.Unix(0, ticks[max(0, next-1)].simulated)
	}), true, nil
}

// readTicks returns ticks that only go forward, or none if the first shows that the recorder used this clock.
func readTicks(b *bag.Reader, topic string) ([]tick, error) {
	var ticks []tick
	for m, err := range b.Messages(carries(topic, new(msg.Clock))) {
		if err != nil {
			return nil, err
		}
		var clock msg.Clock
		if err := m.Decode(&clock); err != nil {
			return nil, messageError(m, err)
		}
		now := tick{m.Time.UnixNano(), clock.Clock.Time().UnixNano()}
		if len(ticks) == 0 {
			if time.Duration(now.recorded-now.simulated).Abs() <= clockSlack {
				return nil, nil
			}
			ticks = append(ticks, now)
		}
		switch advance := time.Duration(now.simulated - ticks[len(ticks)-1].simulated); {
		case advance < -clockSlack:
			return nil, messageError(m, fmt.Errorf("the simulation's time jumps back by %.3f s; replay what comes before or after that alone", -advance.Seconds()))
		case advance >= clockStep:
			ticks = append(ticks, now)
		}
	}
	return ticks, nil
}
