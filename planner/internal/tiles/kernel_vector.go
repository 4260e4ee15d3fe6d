//go:build (amd64 || arm64) && !purego

package tiles

//go:noescape
func gather(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) (free bool)

//go:noescape
func weighSteps(out *steps, bytes *[size][size]uint8, m *metric)

//go:noescape
func surround(rows *block, border *sides)

//go:noescape
func sweep(costs *block, up, down *steps) (changed bool)

//go:noescape
func transpose(to, from *block)

//go:noescape
func crossFrom(from, opposite, atFirst, atFinal *line, m *metric, reversed bool)

//go:noescape
func merge(stored, solved *line, e *estimate, along, across int, marks []line) (key uint32)
