//go:build (amd64 || arm64) && !purego

package costmap

// These kernels use only the 128-bit vectors that every processor of their architecture has.
// Their plain twins define them.

//go:noescape
func stamp(costs []uint8, stride int, kernel []uint8, kernelStride, width, height int, overUnknown uint8)

//go:noescape
func translateTrinary(costs, values *[wordBits]uint8) (lethal, unknown uint64, ok bool)

//go:noescape
func matches(a, b *[wordBits]uint8) (same uint64)
