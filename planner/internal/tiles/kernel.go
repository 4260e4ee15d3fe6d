package tiles

import (
	"math"

	"gridstar/costmap"
)

// The plain kernels define the vector ones, and run where there are none.

// gatherPlain copies a tile's effective cost bytes, by row and by column, unless all are free.
func gatherPlain(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) (free bool) {
	var all uint8
	for y := range size {
		for x, cost := range (*[size]uint8)(cells[y*stride:]) {
			if cost == costmap.Unknown {
				cost -= m.unknownDiscount[0]
			}
			bytes[byRow][y][x], bytes[byColumn][x][y] = cost, cost
			all |= cost
		}
	}
	return all == costmap.Free
}

// weighStepsPlain works out the step costs between lines of cost bytes. Blocked steps cost unreached or more.
func weighStepsPlain(out *steps, bytes *[size][size]uint8, m *metric) {
	straightSlope, diagonalSlope := uint32(m.straightSlope[0]), uint32(m.diagonalSlope[0])
	for y := range out {
		near, far, step := &bytes[y], &bytes[y+1], &out[y]
		for x := range size {
			i, next := lane(x), (x+1)&last
			step.straight[i], step.rising[i], step.falling[i] = unreached, unreached, unreached
			if max(near[x], far[x]) > costmap.MaxGraded {
				continue
			}
			step.straight[i] = straightUnit + (uint32(near[x])+uint32(far[x]))*straightSlope>>9
			if m.noDiagonal[x] == 0 && max(near[next], far[next]) <= costmap.MaxGraded {
				step.rising[i] = diagonalUnit + (uint32(near[x])+uint32(far[next]))*diagonalSlope>>9
				step.falling[i] = diagonalUnit + (uint32(near[next])+uint32(far[x]))*diagonalSlope>>9
			}
		}
	}
}

// surroundPlain fills a block with its border's costs, and its inside with unreached.
func surroundPlain(rows *block, border *sides) {
	for y := range rows {
		row := &rows[y]
		switch y {
		case 0:
			*row = *border[bottom]
		case last:
			*row = *border[top]
		default:
			*row = unreachedLine
		}
		row[0], row[last] = min(row[0], border[left][lane(y)]), min(row[last], border[right][lane(y)])
	}
}

// sweepPlain carries costs from each line to the next, from both ends of a block at once. Each front has its own steps.
func sweepPlain(costs *block, up, down *steps) (changed bool) {
	var changes uint32
	for i := range up {
		j := last - 1 - i
		above := &costs[j+1]
		if i == j { // the two fronts cross, and neither sees the other's step
			before := *above
			above = &before
		}
		changes |= relax(&costs[i+1], &costs[i], &up[i].straight, &up[i].rising, &up[i].falling)
		changes |= relax(&costs[j], above, &down[j].straight, &down[j].falling, &down[j].rising)
	}
	return changes != 0
}

// relax lowers a line by the steps from the one beside it, and returns the bits that changed.
func relax(to, from, straight, forward, backward *line) (changes uint32) {
	const half = size / 2
	for even := range half {
		odd, oddBefore, evenAfter := half+even, half+(even-1)&(half-1), (even+1)&(half-1) // wrapping steps are blocked
		a := min(to[even], from[even]+straight[even], from[oddBefore]+forward[oddBefore], from[odd]+backward[even])
		b := min(to[odd], from[odd]+straight[odd], from[even]+forward[even], from[evenAfter]+backward[odd])
		changes |= (a ^ to[even]) | (b ^ to[odd])
		to[even], to[odd] = a, b
	}
	return changes
}

func transposePlain(to, from *block) {
	for y := range size {
		for x := range size {
			to[x][lane(y)] = from[y][lane(x)]
		}
	}
}

// crossFromPlain lowers the other sides of a free tile from one whose neighbours differ by no more than a step: the opposite
// side, and those that meet it at its first and at its final cell. These begin there or, if reversed, end there.
func crossFromPlain(from, opposite, atFirst, atFinal *line, m *metric, reversed bool) {
	const mirror = last // turns a lane into that of the cell as far from the other end
	order, perShort := 0, m.short[lane(1)]
	if reversed {
		order = mirror
	}
	for end, beside := range [2]*line{atFirst, atFinal} {
		var toBeside, toOpposite uint32 = unreached, unreached
		for cell := range size {
			i := lane(cell)
			along := (i ^ end*mirror) & last
			toBeside, toOpposite = min(toBeside, from[along]+m.short[i]), min(toOpposite+perShort, from[along])
			beside[i^order] = min(beside[i^order], toBeside+m.long[i])
			opposite[along] = min(opposite[along], toOpposite+last*straightUnit)
		}
	}
}

// noKey is the key of a tile that has nothing new to spread.
const noKey = math.MaxUint32

// mergePlain lowers a stored side to a solved one, and returns the least cost plus estimate among
// the cells that fell, or noKey. The side's first cell is offset from the target by along in the
// side's direction and by across in the other. marks holds the landmarks' costs along the side.
func mergePlain(stored, solved *line, e *estimate, along, across int, marks []line) (key uint32) {
	key = noKey
	for cell := range size {
		i := lane(cell)
		if solved[i] >= stored[i] {
			continue
		}
		stored[i] = solved[i]
		bound := e.across(along+cell, across)
		for k := range e.landmarks {
			bound = max(bound, e.byLandmark(k, marks[e.offsets[k]][i]))
		}
		key = min(key, solved[i]+bound)
	}
	return key
}

var unreachedLine = func() (l line) {
	for i := range l {
		l[i] = unreached
	}
	return l
}()
