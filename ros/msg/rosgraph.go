package msg

// Clock is rosgraph_msgs/Clock.
type Clock struct{ Clock Time }

// Type implements [Message].
func (*Clock) Type() Type { return types["rosgraph_msgs/Clock"] }

// Encode implements [Message].
func (m *Clock) Encode(buf []byte) []byte {
	return m.Clock.encode(buf)
}

// Decode implements [Message].
func (m *Clock) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *Clock) read(r *reader) { m.Clock = r.time() }

// Levels of a Log.
const (
	LogDebug int8 = 1 << iota
	LogInfo
	LogWarn
	LogError
	LogFatal
)

// Log is rosgraph_msgs/Log.
type Log struct {
	Header                    Header
	Level                     int8
	Name, Msg, File, Function string
	Line                      uint32
	Topics                    []string
}

// Type implements [Message].
func (*Log) Type() Type { return types["rosgraph_msgs/Log"] }

// Encode implements [Message].
func (m *Log) Encode(buf []byte) []byte {
	buf = append(m.Header.encode(buf), byte(m.Level))
	for _, text := range [...]string{m.Name, m.Msg, m.File, m.Function} {
		buf = appendString(buf, text)
	}
	buf = appendCount(appendUint32(buf, m.Line), len(m.Topics))
	for _, topic := range m.Topics {
		buf = appendString(buf, topic)
	}
	return buf
}

// Decode implements [Message].
func (m *Log) Decode(data []byte) error {
	r := reader{data: data}
	*m = Log{r.header(), r.int8(), r.string(), r.string(), r.string(), r.string(), r.uint32(), makeArray[string](&r, 4)}
	for i := range m.Topics {
		m.Topics[i] = r.string()
	}
	return r.finish(m)
}
