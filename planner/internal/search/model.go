// Package search holds what the grid searches share: the graph that they search, its heuristics and the query.
package search

import (
	"bytes"
	"cmp"
	"image"
	"math"

	"gridstar/costmap"
)

// Rules say which steps exist and what they cost.
type Rules struct {
	Diagonal   bool    // cells have eight neighbours, not four
	Multiplier float64 // a cell of the highest graded cost takes 1 + Multiplier times as much to cross as a free one
	Unknown    uint8   // the cost that an unknown cell counts as; Lethal blocks it
}

// ShortCutAllowance is the share of the length saved by a short cut that it may spend on dearer cells.
// Were it all, a long line could pay for grazing a corner that there is room to avoid.
const ShortCutAllowance = 0.25

// Model is a costmap seen as a graph. It is valid until the costmap's geometry changes.
type Model struct {
	Rules
	costmap.Raster
	Width, Height int
	// Weight is the cost of one cell's length of travel through a cell of each cost; infinite if blocked.
	Weight [256]float64

	Costs  *costmap.Costmap
	twoWay bool // one-way zones do not count
}

// NewModel returns the graph of a costmap. It follows changes to the costs.
func NewModel(costs *costmap.Costmap, rules Rules) *Model {
	m := &Model{Rules: rules, Costs: costs, Raster: costs.Raster(), Width: costs.Geometry().Width, Height: costs.Geometry().Height}
	for cost := range m.Weight {
		m.Weight[cost] = math.Inf(1)
		if m.Passable(uint8(cost)) {
			m.Weight[cost] = 1 + rules.Multiplier*float64(rules.effective(uint8(cost)))/float64(costmap.MaxGraded)
		}
	}
	return m
}

// Lanes returns the one-way zones, or nil.
func (m *Model) Lanes() *costmap.Lanes {
	if m.twoWay {
		return nil
	}
	return m.Costs.Lanes()
}

// TwoWay returns the model without its one-way zones.
func (m *Model) TwoWay() *Model {
	twoWay := *m
	twoWay.twoWay = true
	return &twoWay
}

// WrongWay reports whether the step from a to b goes against a one-way zone.
func (m *Model) WrongWay(a, b costmap.Point) bool {
	lane, _ := m.Lanes().Against(a, b)
	return lane != nil
}

// effective returns the cost that a cell counts as.
func (r Rules) effective(cost uint8) uint8 {
	if cost == costmap.Unknown {
		return r.Unknown
	}
	return cost
}

// Passable reports whether a cell of the given cost may be entered.
func (r Rules) Passable(cost uint8) bool { return r.effective(cost) <= costmap.MaxGraded }

// Open reports whether a cell of the map or its margin may be entered.
func (m *Model) Open(c costmap.Cell) bool { return m.Passable(m.At(c)) }

var moves = [8]costmap.Cell{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// Moves returns the offsets of a cell's neighbours, the straight ones first.
func (r Rules) Moves() []costmap.Cell {
	if r.Diagonal {
		return moves[:]
	}
	return moves[:4]
}

// StepCost returns the cost in cells of a step between neighbours. It is infinite if either is
// blocked, or if a diagonal step has a blocked cell beside it. WrongWay says whether it may be taken in that direction.
func (m *Model) StepCost(from, to costmap.Cell) float64 {
	mean := (m.Weight[m.At(from)] + m.Weight[m.At(to)]) / 2
	if from.X == to.X || from.Y == to.Y {
		return mean
	}
	if !m.Open(costmap.Cell{X: from.X, Y: to.Y}) || !m.Open(costmap.Cell{X: to.X, Y: from.Y}) {
		return math.Inf(1)
	}
	return float64(math.Sqrt2 * mean) // the conversion forbids a fused multiply-add in the caller
}

// RouteCost returns the cost in cells of a route of neighbouring cells.
func (m *Model) RouteCost(route []costmap.Cell) float64 {
	cost := 0.0
	for i := 1; i < len(route); i++ {
		cost += m.StepCost(route[i-1], route[i])
	}
	return cost
}

// Uniform reports whether every passable cell of an area costs the same as a free one.
func (m *Model) Uniform(area image.Rectangle) bool {
	var graded [256]bool
	for cost, weight := range m.Weight {
		graded[cost] = weight != 1 && m.Passable(uint8(cost))
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, cost := range m.Cells[m.Index(area.Min.X, y):][:area.Dx()] {
			if graded[cost] {
				return false
			}
		}
	}
	return true
}

// Undercuts reports whether any cell of an area weighs less than it does in another model of the same map.
func (m *Model) Undercuts(other *Model, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first := m.Index(area.Min.X, y)
		end := first + area.Dx()
		if !bytes.Equal(m.Cells[first:end], other.Cells[first:end]) && m.firstUnder(other, first, end) < end {
			return true
		}
	}
	return false
}

// Lowest returns a model, with cells of its own, that has the lower weight of this one and another, which may be nil.
func (m *Model) Lowest(other *Model) *Model {
	lowest := *m
	lowest.Raster = cmp.Or(other, m).Clone()
	for i := m.firstUnder(&lowest, 0, len(m.Cells)); i < len(m.Cells); i = m.firstUnder(&lowest, i, len(m.Cells)) {
		lowest.Cells[i] = m.Cells[i]
	}
	return &lowest
}

// firstUnder returns the first place in a range of Cells that weighs less than in another model, or else the range's end.
func (m *Model) firstUnder(other *Model, from, end int) int {
	for i := from; i < end; i++ {
		for end-i > 8 && [8]uint8(m.Cells[i:]) == [8]uint8(other.Cells[i:]) {
			i += 8
		}
		if m.Weight[m.Cells[i]] < m.Weight[other.Cells[i]] {
			return i
		}
	}
	return end
}

// Bounds returns the rectangle of all cells.
func (m *Model) Bounds() image.Rectangle { return image.Rect(0, 0, m.Width, m.Height) }
