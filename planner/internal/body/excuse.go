package body

import (
	"math"

	"gridstar/costmap"
)

// excuse lets a body that starts in contact move off: near the start it may be as close to an obstacle as it was.
type excuse struct {
	at       costmap.Point
	radius   float64 // 0 if there is no excuse
	least    float64 // the distance from the outline to the nearest obstacle's centre; negative inside
	keepOuts bool    // they count for nothing
}

func (e excuse) covers(from, to costmap.Point) bool {
	return e.radius > 0 && max(from.Distance(e.at), to.Distance(e.at)) < e.radius
}

const (
	deepest = 1.0  // a wall further inside the body than this is no error of localisation
	leeway  = 0.05 // how much nearer than at the start the body may come
)

// Excuse lets the body leave a pose at which it touches obstacles, and reports false if they are too deep
// inside it. Keep-outs count for nothing while it moves by leaveKeepOuts, if that is not 0.
func (b *Body) Excuse(start costmap.Pose, leaveKeepOuts float64) bool {
	b.excuse = excuse{at: start.Point(), radius: b.Reach() + leaveKeepOuts, keepOuts: leaveKeepOuts > 0}
	b.gather(start.Point(), start.Point())
	least, _ := b.excusedGap(start.Point(), start.Yaw, b.half*math.Sqrt2+b.margin+2*leeway)
	if b.excuse.least = least - leeway; b.excuse.least < -deepest {
		b.EndExcuse()
	}
	return b.Excused()
}

// Excused reports whether an excuse is in force.
func (b *Body) Excused() bool { return b.excuse.radius > 0 }

// EndExcuse makes every contact a hit again.
func (b *Body) EndExcuse() { b.excuse = excuse{} }

// excusedGap is gap, measured from the closeness at the start.
func (b *Body) excusedGap(at costmap.Point, yaw, limit float64) (gap float64, nearest costmap.Cell) {
	sin, cos := math.Sincos(yaw)
	gap = limit
	for _, cell := range b.near {
		if distance := b.distanceTo(seenFrom(at, sin, cos, cell)) - b.excuse.least + leeway; distance < gap {
			if _, keptOut := b.costs.KeepOutAt(cell); !keptOut || !b.excuse.keepOuts {
				gap, nearest = distance, cell
			}
		}
	}
	return gap, nearest
}
