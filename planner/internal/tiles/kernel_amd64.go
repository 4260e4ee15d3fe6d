//go:build !purego

package tiles

import "golang.org/x/sys/cpu"

// The AVX2 kernels read these, and hand each call to the best twin that the processor can run.
var hasAVX2, hasSSE41 = cpu.X86.HasAVX2, cpu.X86.HasSSE41 //nolint:unused // read by the assembly

//go:noescape
func gatherSSE(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) (free bool) //nolint:unused // called by the assembly

//go:noescape
func weighStepsSSE(out *steps, bytes *[size][size]uint8, m *metric) //nolint:unused // called by the assembly

//go:noescape
func sweepSSE(costs *block, up, down *steps) (changed bool) //nolint:unused // called by the assembly

//go:noescape
func transposeSSE(to, from *block) //nolint:unused // called by the assembly

//go:noescape
func mergeSSE(stored, solved *line, e *estimate, along, across int, marks []line) (key uint32) //nolint:unused // called by the assembly

// prefetch has the cache load the marks that merge will read, while the tile is being solved.
//
//go:noescape
func prefetch(marks []line, e *estimate)
