package node

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gridstar/ros/bridge"
)

// What one input may hold in the inbox, in bytes.
const (
	inputBudget   = 1 << 20  // several seconds of a busy /tf
	mapBudget     = 64 << 20 // for maps, and for patches: a sender that waits may drop them unseen
	frameOverhead = 64
)

// inbox carries frames from the subscribers' goroutines to the loop, in order of arrival and in
// bounded memory. A grid replaces a queued one, unless a patch needs that. Past its budget,
// a stream of plain goals, poses, scans or transforms loses its oldest frames; any other input makes its sender wait,
// so that none of it is lost.
type inbox struct {
	ready   chan struct{} // signalled after each put, and when sim time moves
	dropped atomic.Uint64 // frames of streams that were lost

	mutex  sync.Mutex
	taken  sync.Cond
	frames []bridge.Frame
	bytes  map[bridge.Input]int
	closed bool
	goalAt time.Time // by the wall clock, when the latest goal was put
}

func newInbox() *inbox {
	in := &inbox{ready: make(chan struct{}, 1), bytes: map[bridge.Input]int{}}
	in.taken.L = &in.mutex
	return in
}

// isStream reports whether later frames of an input outdate earlier ones.
func isStream(input bridge.Input) bool {
	return input == bridge.InputTF || input == bridge.InputPose || input == bridge.InputScan
}

func isGrid(input bridge.Input) bool {
	return input == bridge.InputMap || input == bridge.InputMask || input == bridge.InputObstacles
}

func budget(input bridge.Input) int {
	if input == bridge.InputMap || input == bridge.InputMapUpdate {
		return mapBudget
	}
	return inputBudget
}

func size(f bridge.Frame) int { return len(f.Data) + frameOverhead }

// put queues a frame and takes ownership of its data.
func (in *inbox) put(f bridge.Frame) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if isGrid(f.Input) {
		in.supersede(f.Input)
	}
	for !in.closed && in.bytes[f.Input] > 0 && in.bytes[f.Input]+size(f) > budget(f.Input) {
		if isStream(f.Input) || f.Input.IsPlainGoal() { // a goal that waited could overtake a later cancel
			in.remove(slices.IndexFunc(in.frames, func(queued bridge.Frame) bool { return queued.Input == f.Input }))
			in.dropped.Add(1)
		} else {
			in.taken.Wait()
		}
	}
	if in.closed {
		return
	}
	in.frames = append(in.frames, f)
	in.bytes[f.Input] += size(f)
	if f.Input.IsGoal() {
		in.goalAt = time.Now()
	}
	in.wake()
}

// supersede removes the latest queued grid of an input, but not a map that a patch follows.
func (in *inbox) supersede(input bridge.Input) {
	for i, f := range slices.Backward(in.frames) {
		if f.Input == input {
			in.remove(i)
			return
		}
		if f.Input == bridge.InputMapUpdate && input == bridge.InputMap || f.Input == bridge.InputObstacleUpdate && input == bridge.InputObstacles {
			return
		}
	}
}

func (in *inbox) remove(i int) {
	in.bytes[in.frames[i].Input] -= size(in.frames[i])
	in.frames = slices.Delete(in.frames, i, i+1)
}

// take removes and returns the queued frames of the wanted inputs, oldest first. A cancel takes along the goals before it.
func (in *inbox) take(wanted func(bridge.Input) bool) []bridge.Frame {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	cancels := wanted(bridge.InputCancel) && in.bytes[bridge.InputCancel]+in.bytes[bridge.InputActionCancel] > 0
	var frames []bridge.Frame
	in.frames = slices.DeleteFunc(in.frames, func(f bridge.Frame) bool {
		if !wanted(f.Input) && !cancels {
			return false
		}
		frames = append(frames, f)
		in.bytes[f.Input] -= size(f)
		return true
	})
	in.taken.Broadcast()
	return frames
}

// hasGoal reports whether a goal is queued.
func (in *inbox) hasGoal() bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return slices.ContainsFunc(in.frames, func(f bridge.Frame) bool { return f.Input.IsGoal() })
}

func (in *inbox) goalTime() time.Time {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return in.goalAt
}

// close releases waiting senders, and discards what is put from now on.
func (in *inbox) close() {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.closed = true
	in.taken.Broadcast()
}

func (in *inbox) wake() {
	select {
	case in.ready <- struct{}{}:
	default:
	}
}
