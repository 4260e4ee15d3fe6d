package msg

// TriggerRequest is the request of std_srvs/Trigger.
type TriggerRequest struct{}

// Type implements [Message].
func (*TriggerRequest) Type() Type { return types["std_srvs/TriggerRequest"] }

// Encode implements [Message].
func (*TriggerRequest) Encode(buf []byte) []byte { return buf }

// Decode implements [Message].
func (m *TriggerRequest) Decode(data []byte) error { return (&reader{data: data}).finish(m) }

// TriggerResponse is the response of std_srvs/Trigger.
type TriggerResponse struct {
	Success bool
	Message string
}

// Type implements [Message].
func (*TriggerResponse) Type() Type { return types["std_srvs/TriggerResponse"] }

// Encode implements [Message].
func (m *TriggerResponse) Encode(buf []byte) []byte {
	return appendString(appendBool(buf, m.Success), m.Message)
}

// Decode implements [Message].
func (m *TriggerResponse) Decode(data []byte) error {
	r := reader{data: data}
	*m = TriggerResponse{r.bool(), r.string()}
	return r.finish(m)
}
