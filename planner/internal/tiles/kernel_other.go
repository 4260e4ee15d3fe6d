//go:build !(amd64 || arm64) || purego

package tiles

func gather(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) bool {
	return gatherPlain(bytes, cells, stride, m)
}

func weighSteps(out *steps, bytes *[size][size]uint8, m *metric) { weighStepsPlain(out, bytes, m) }

func surround(rows *block, border *sides) { surroundPlain(rows, border) }

func sweep(costs *block, up, down *steps) bool { return sweepPlain(costs, up, down) }

func transpose(to, from *block) { transposePlain(to, from) }

func crossFrom(from, opposite, atFirst, atFinal *line, m *metric, reversed bool) {
	crossFromPlain(from, opposite, atFirst, atFinal, m, reversed)
}

func merge(stored, solved *line, e *estimate, along, across int, marks []line) uint32 {
	return mergePlain(stored, solved, e, along, across, marks)
}
