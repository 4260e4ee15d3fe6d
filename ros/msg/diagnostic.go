package msg

// Levels of a DiagnosticStatus.
const (
	DiagnosticOK int8 = iota
	DiagnosticWarn
	DiagnosticError
	DiagnosticStale
)

// KeyValue is diagnostic_msgs/KeyValue.
type KeyValue struct{ Key, Value string }

// DiagnosticStatus is diagnostic_msgs/DiagnosticStatus.
type DiagnosticStatus struct {
	Level                     int8
	Name, Message, HardwareID string
	Values                    []KeyValue
}

// Type implements [Message].
func (*DiagnosticStatus) Type() Type { return types["diagnostic_msgs/DiagnosticStatus"] }

// Encode implements [Message].
func (m *DiagnosticStatus) Encode(buf []byte) []byte {
	buf = append(buf, byte(m.Level))
	for _, text := range [...]string{m.Name, m.Message, m.HardwareID} {
		buf = appendString(buf, text)
	}
	buf = appendCount(buf, len(m.Values))
	for _, pair := range m.Values {
		buf = appendString(appendString(buf, pair.Key), pair.Value)
	}
	return buf
}

// Decode implements [Message].
func (m *DiagnosticStatus) Decode(data []byte) error {
	r := reader{data: data}
	*m = DiagnosticStatus{r.int8(), r.string(), r.string(), r.string(), makeArray[KeyValue](&r, 8)}
	for i := range m.Values {
		m.Values[i] = KeyValue{r.string(), r.string()}
	}
	return r.finish(m)
}
