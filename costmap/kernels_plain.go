//go:build !(amd64 || arm64) || purego

package costmap

func stamp(costs []uint8, stride int, halo []uint8, haloStride, width, height int, overUnknown uint8) {
	stampPlain(costs, stride, halo, haloStride, width, height, overUnknown)
}

func translateTrinary(costs, values *[wordBits]uint8) (lethal, unknown uint64, ok bool) {
	return translateTrinaryPlain(costs, values)
}
