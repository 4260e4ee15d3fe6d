package tf

import (
	"slices"
	"time"
)

const (
	historySpan = 10 * time.Second
	maxSamples  = 10_000
	// maxDisorder is how far behind its link's newest a sample may be and still count as merely late.
	maxDisorder = time.Second
)

type sample struct {
	stamp, fresh time.Time
	transform    Transform
}

// link is the history of one frame's pose in its parent.
type link struct {
	parent, child string
	static        bool
	samples       []sample // by stamp; never empty; just one if static
}

func (l *link) newest() sample { return l.samples[len(l.samples)-1] }

func (l *link) search(stamp time.Time) (index int, found bool) {
	return slices.BinarySearchFunc(l.samples, stamp, func(s sample, t time.Time) int { return s.stamp.Compare(t) })
}

func (l *link) insert(s sample) {
	i, found := l.search(s.stamp)
	switch {
	case l.newest().stamp.Sub(s.stamp) > maxDisorder:
		// The publisher's clock went back. What it sent before would otherwise pass for the latest.
		l.samples = append(l.samples[:0], s)
	case found:
		l.samples[i] = s
	default:
		l.samples = slices.Insert(l.samples, i, s)
	}
	first, _ := l.search(l.newest().stamp.Add(-historySpan))
	l.samples = l.samples[max(first, len(l.samples)-maxSamples):]
}

// at returns the transform at a time. Outside the history it returns the nearest sample and how far off that is.
func (l *link) at(stamp time.Time) (transform Transform, gap time.Duration) {
	if l.static || l.newest().stamp.Equal(time.Unix(0, 0)) { // one that is never stamped has no history
		return l.newest().transform, 0
	}
	i, found := l.search(stamp)
	switch {
	case i == len(l.samples):
		return l.newest().transform, stamp.Sub(l.newest().stamp)
	case found || i == 0:
		return l.samples[i].transform, l.samples[i].stamp.Sub(stamp)
	}
	before, after := l.samples[i-1], l.samples[i]
	share := float64(stamp.Sub(before.stamp)) / float64(after.stamp.Sub(before.stamp))
	return before.transform.interpolate(after.transform, share), 0
}

// steadyAt reports whether the link would have moved next to nothing between its nearest sample and a time.
func (l *link) steadyAt(stamp time.Time) bool {
	const mostShift, mostTurn = 0.02, 0.004 // metres and radians
	_, gap := l.at(stamp)
	if gap == 0 || len(l.samples) == 1 {
		return true
	}
	i, _ := l.search(stamp)
	i = min(max(i, 1), len(l.samples)-1)
	before, after := l.samples[i-1], l.samples[i]
	shift, turn := before.transform.inverse().Apply(after.transform).size()
	share := float64(gap) / float64(after.stamp.Sub(before.stamp))
	return shift*share <= mostShift && turn*share <= mostTurn
}
