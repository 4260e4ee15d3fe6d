package msg

// LaserScan is sensor_msgs/LaserScan. Angles are in radians, times in seconds and ranges in metres.
type LaserScan struct {
	Header                             Header
	AngleMin, AngleMax, AngleIncrement float32
	TimeIncrement, ScanTime            float32
	RangeMin, RangeMax                 float32
	Ranges, Intensities                []float32
}

// Type implements [Message].
func (*LaserScan) Type() Type { return types["sensor_msgs/LaserScan"] }

// Encode implements [Message].
func (m *LaserScan) Encode(buf []byte) []byte {
	buf = m.Header.encode(buf)
	for _, v := range [...]float32{m.AngleMin, m.AngleMax, m.AngleIncrement, m.TimeIncrement, m.ScanTime, m.RangeMin, m.RangeMax} {
		buf = appendFloat32(buf, v)
	}
	for _, values := range [...][]float32{m.Ranges, m.Intensities} {
		buf = appendCount(buf, len(values))
		for _, v := range values {
			buf = appendFloat32(buf, v)
		}
	}
	return buf
}

// Decode implements [Message].
func (m *LaserScan) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *LaserScan) read(r *reader) {
	*m = LaserScan{r.header(), r.float32(), r.float32(), r.float32(), r.float32(), r.float32(), r.float32(), r.float32(), r.float32s(), r.float32s()}
}

func (r *reader) float32s() []float32 {
	values := makeArray[float32](r, 4)
	for i := range values {
		values[i] = r.float32()
	}
	return values
}
