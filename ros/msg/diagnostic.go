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

func (r *reader) diagnosticStatus() DiagnosticStatus {
	m := DiagnosticStatus{r.int8(), r.string(), r.string(), r.string(), makeArray[KeyValue](r, 8)}
	for i := range m.Values {
		m.Values[i] = KeyValue{r.string(), r.string()}
	}
	return m
}

// Decode implements [Message].
func (m *DiagnosticStatus) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *DiagnosticStatus) read(r *reader) { *m = r.diagnosticStatus() }

// DiagnosticArray is diagnostic_msgs/DiagnosticArray.
type DiagnosticArray struct {
	Header Header
	Status []DiagnosticStatus
}

// Type implements [Message].
func (*DiagnosticArray) Type() Type { return types["diagnostic_msgs/DiagnosticArray"] }

// Encode implements [Message].
func (m *DiagnosticArray) Encode(buf []byte) []byte {
	buf = appendCount(m.Header.encode(buf), len(m.Status))
	for i := range m.Status {
		buf = m.Status[i].Encode(buf)
	}
	return buf
}

// Decode implements [Message].
func (m *DiagnosticArray) Decode(data []byte) error {
	r := reader{data: data}
	*m = DiagnosticArray{r.header(), makeArray[DiagnosticStatus](&r, 17)}
	for i := range m.Status {
		m.Status[i] = r.diagnosticStatus()
	}
	return r.finish(m)
}
