// Package tf keeps the tree of coordinate frames that /tf and /tf_static describe, with ten seconds of history.
// It reads no clock.
package tf

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gridstar/ros/msg"
)

const (
	maxFrames    = 10_000
	maxNameBytes = 1024
)

// ErrOutsideHistory is wrapped by the error of a lookup at a time that the buffer does not cover.
var ErrOutsideHistory = errors.New("the time is outside the history of tf")

// Buffer holds transforms between frames. The zero value is ready to use, by one goroutine at a time.
type Buffer struct {
	links map[string]*link // by child frame
}

// FrameName returns a frame's name without the leading slash that older nodes send.
func FrameName(id string) string { return strings.TrimLeft(id, "/") }

// CheckName refuses a frame's name that is too long to keep, or to repeat in every pose of a path.
func CheckName(id string) error {
	if len(id) > maxNameBytes {
		return fmt.Errorf("a frame's name has %d bytes, and the limit is %d", len(id), maxNameBytes)
	}
	return nil
}

// Add records a transform. A static one holds at all times. One that gives its child another parent, or changes
// between static and dynamic, replaces the child's history. A transform that would close a loop is refused.
func (b *Buffer) Add(m msg.TransformStamped, static bool) error {
	return b.Receive(m, static, m.Header.Stamp.Time())
}

// Receive is Add for a transform that arrives at a known time. One that is stamped later than that, or not at all,
// is no fresher than its arrival, so a sender's fast clock cannot keep its last transform fresh.
func (b *Buffer) Receive(m msg.TransformStamped, static bool, now time.Time) error {
	fresh := m.Header.Stamp.Time()
	if fresh.After(now) || m.Header.Stamp == (msg.Time{}) {
		fresh = now
	}
	parent, child := FrameName(m.Header.FrameID), FrameName(m.ChildFrameID)
	transform, err := NewTransform(msg.Pose{Position: m.Transform.Translation, Orientation: m.Transform.Rotation})
	if err = cmp.Or(err, CheckName(m.Header.FrameID), CheckName(m.ChildFrameID)); err == nil {
		err = b.add(parent, child, static, sample{m.Header.Stamp.Time(), fresh, transform})
	}
	if err != nil {
		return fmt.Errorf("the transform from %.200q to %.200q is refused: %w", parent, child, err)
	}
	return nil
}

func (b *Buffer) add(parent, child string, static bool, s sample) error {
	old := b.links[child]
	if old != nil && old.parent == parent && !old.static && !static {
		old.insert(s)
		return nil
	}
	above, _ := b.climb(parent)
	switch {
	case parent == "" || child == "":
		return errors.New("a frame has no name")
	case parent == child || slices.ContainsFunc(above, func(l *link) bool { return l.parent == child }):
		return errors.New("it would close a loop")
	case old == nil && len(b.links) >= maxFrames:
		return fmt.Errorf("tf is at its limit of %d frames", maxFrames)
	}
	if b.links == nil {
		b.links = map[string]*link{}
	}
	b.links[child] = &link{parent: parent, child: child, static: static, samples: []sample{s}}
	return nil
}

// Leap follows a clock that has gone from one time to another in one step. A transform that came at the first, stamped
// no later than the second, had only overtaken the clock, and is as fresh as its stamp.
func (b *Buffer) Leap(from, to time.Time) {
	for _, l := range b.links {
		if s := &l.samples[len(l.samples)-1]; s.fresh.Equal(from) && s.stamp.After(from) && !s.stamp.After(to) {
			s.fresh = s.stamp
		}
	}
}

// ClearDynamic forgets all but the static transforms. Call it when time jumps back.
func (b *Buffer) ClearDynamic() {
	maps.DeleteFunc(b.links, func(_ string, l *link) bool { return !l.static })
}

// Lookup returns the pose of source in target at a time, interpolating between samples.
// Beyond either end of a link's history, its nearest sample stands in for up to tolerance.
func (b *Buffer) Lookup(target, source string, at time.Time, tolerance time.Duration) (Transform, error) {
	var uncovered *link
	transform, err := b.compose(target, source, func(l *link) Transform {
		t, gap := l.at(at)
		if gap > tolerance {
			uncovered = l
		}
		return t
	})
	if uncovered != nil {
		return Transform{}, fmt.Errorf("%w from %q to %q", ErrOutsideHistory, uncovered.parent, uncovered.child)
	}
	return transform, err
}

// Steady reports whether [Buffer.Lookup] is right to a centimetre or two at a laser's range: each link either covers
// the time, or was all but at rest at that end of its history.
func (b *Buffer) Steady(target, source string, at time.Time) bool {
	steady := true
	_, err := b.compose(target, source, func(l *link) Transform {
		steady = steady && l.steadyAt(at)
		return identity
	})
	return steady && err == nil
}

// Update says when the transform between two adjacent frames was last fresh: its stamp or, if that was ahead or zero, its arrival.
type Update struct {
	Parent, Child string
	Stamp         time.Time
}

// Latest returns the pose of source in target from the newest sample of every link between them, so that a slow
// localiser does not hold back fast odometry. It also names the dynamic link that was updated longest ago;
// that result is zero if all are static.
func (b *Buffer) Latest(target, source string) (Transform, Update, error) {
	var oldest Update
	transform, err := b.compose(target, source, func(l *link) Transform {
		s := l.newest()
		if !l.static && (oldest.Stamp.IsZero() || s.fresh.Before(oldest.Stamp)) {
			oldest = Update{l.parent, l.child, s.fresh}
		}
		return s.transform
	})
	return transform, oldest, err
}

// compose chains the links between two frames, taking each one's transform from pick.
func (b *Buffer) compose(target, source string, pick func(*link) Transform) (Transform, error) {
	target, source = FrameName(target), FrameName(source)
	up, sourceRoot := b.climb(source)
	down, targetRoot := b.climb(target)
	if sourceRoot != targetRoot {
		return Transform{}, fmt.Errorf("no transform from %q to %q: %s", target, source, b.explainGap(target, source, targetRoot, sourceRoot))
	}
	for len(up) > 0 && len(down) > 0 && up[len(up)-1] == down[len(down)-1] {
		up, down = up[:len(up)-1], down[:len(down)-1]
	}
	chain := func(links []*link) Transform {
		total := identity
		for _, l := range links {
			total = pick(l).Apply(total)
		}
		return total
	}
	return chain(down).inverse().Apply(chain(up)), nil
}

// climb returns the links from a frame up to the root of its tree, and that root.
func (b *Buffer) climb(frame string) (links []*link, root string) {
	for l := b.links[frame]; l != nil; l = b.links[frame] {
		links, frame = append(links, l), l.parent
	}
	return links, frame
}

func (b *Buffer) explainGap(target, source, targetRoot, sourceRoot string) string {
	for _, frame := range [...]string{source, target} {
		if !b.knows(frame) {
			return fmt.Sprintf("tf has no frame %q", frame)
		}
	}
	return fmt.Sprintf("they lie in separate trees, under %q and %q", targetRoot, sourceRoot)
}

func (b *Buffer) knows(frame string) bool {
	for _, l := range b.links {
		if l.child == frame || l.parent == frame {
			return true
		}
	}
	return false
}
