package msg

// Type implements [Message].
func (*Twist) Type() Type { return types["geometry_msgs/Twist"] }

// Encode implements [Message].
func (m *Twist) Encode(buf []byte) []byte { return m.Angular.encode(m.Linear.encode(buf)) }

// Decode implements [Message].
func (m *Twist) Decode(data []byte) error {
	r := reader{data: data}
	*m = Twist{r.vector(), r.vector()}
	return r.finish(m)
}
