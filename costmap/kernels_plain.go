//go:build !(amd64 || arm64) || purego

package costmap

func stamp(costs []uint8, stride int, kernel []uint8, kernelStride, width, height int, overUnknown uint8) {
	stampPlain(costs, stride, kernel, kernelStride, width, height, overUnknown)
}

func translateTrinary(costs, values *[wordBits]uint8) (lethal, unknown uint64, ok bool) {
	return translateTrinaryPlain(costs, values)
}

func matches(a, b *[wordBits]uint8) uint64 { return matchesPlain(a, b) }
