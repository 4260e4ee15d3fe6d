package msg

// Parameter is dynamic_reconfigure's BoolParameter, IntParameter, StrParameter or DoubleParameter.
type Parameter[T bool | int32 | string | float64] struct {
	Name  string
	Value T
}

func appendParameters[T bool | int32 | string | float64](buf []byte, all []Parameter[T], appendValue func([]byte, T) []byte) []byte {
	buf = appendCount(buf, len(all))
	for _, p := range all {
		buf = appendValue(appendString(buf, p.Name), p.Value)
	}
	return buf
}

func readParameters[T bool | int32 | string | float64](r *reader, value func() T) []Parameter[T] {
	all := makeArray[Parameter[T]](r, 5)
	for i := range all {
		all[i] = Parameter[T]{r.string(), value()}
	}
	return all
}

// GroupState is dynamic_reconfigure/GroupState.
type GroupState struct {
	Name       string
	State      bool
	ID, Parent int32
}

// Config is dynamic_reconfigure/Config.
type Config struct {
	Bools   []Parameter[bool]
	Ints    []Parameter[int32]
	Strs    []Parameter[string]
	Doubles []Parameter[float64]
	Groups  []GroupState
}

func (r *reader) config() Config {
	m := Config{
		readParameters(r, r.bool), readParameters(r, r.int32), readParameters(r, r.string), readParameters(r, r.float64),
		makeArray[GroupState](r, 13),
	}
	for i := range m.Groups {
		m.Groups[i] = GroupState{r.string(), r.bool(), r.int32(), r.int32()}
	}
	return m
}

// Type implements [Message].
func (*Config) Type() Type { return types["dynamic_reconfigure/Config"] }

// Encode implements [Message].
func (m *Config) Encode(buf []byte) []byte {
	buf = appendParameters(buf, m.Bools, appendBool)
	buf = appendParameters(buf, m.Ints, func(buf []byte, v int32) []byte { return appendInt32s(buf, v) })
	buf = appendParameters(buf, m.Strs, appendString)
	buf = appendParameters(buf, m.Doubles, func(buf []byte, v float64) []byte { return appendFloat64s(buf, v) })
	buf = appendCount(buf, len(m.Groups))
	for _, g := range m.Groups {
		buf = appendInt32s(appendBool(appendString(buf, g.Name), g.State), g.ID, g.Parent)
	}
	return buf
}

// Decode implements [Message].
func (m *Config) Decode(data []byte) error {
	r := reader{data: data}
	*m = r.config()
	return r.finish(m)
}

// ParamDescription is dynamic_reconfigure/ParamDescription.
type ParamDescription struct {
	Name, Type              string
	Level                   uint32
	Description, EditMethod string
}

// Group is dynamic_reconfigure/Group.
type Group struct {
	Name, Type string
	Parameters []ParamDescription
	Parent, ID int32
}

// ConfigDescription is dynamic_reconfigure/ConfigDescription.
type ConfigDescription struct {
	Groups         []Group
	Max, Min, Dflt Config
}

// Type implements [Message].
func (*ConfigDescription) Type() Type { return types["dynamic_reconfigure/ConfigDescription"] }

// Encode implements [Message].
func (m *ConfigDescription) Encode(buf []byte) []byte {
	buf = appendCount(buf, len(m.Groups))
	for _, g := range m.Groups {
		buf = appendCount(appendString(appendString(buf, g.Name), g.Type), len(g.Parameters))
		for _, p := range g.Parameters {
			buf = appendUint32(appendString(appendString(buf, p.Name), p.Type), p.Level)
			buf = appendString(appendString(buf, p.Description), p.EditMethod)
		}
		buf = appendInt32s(buf, g.Parent, g.ID)
	}
	return m.Dflt.Encode(m.Min.Encode(m.Max.Encode(buf)))
}

// Decode implements [Message].
func (m *ConfigDescription) Decode(data []byte) error {
	r := reader{data: data}
	m.Groups = makeArray[Group](&r, 20)
	for i := range m.Groups {
		g := &m.Groups[i]
		g.Name, g.Type, g.Parameters = r.string(), r.string(), makeArray[ParamDescription](&r, 20)
		for j := range g.Parameters {
			g.Parameters[j] = ParamDescription{r.string(), r.string(), r.uint32(), r.string(), r.string()}
		}
		g.Parent, g.ID = r.int32(), r.int32()
	}
	m.Max, m.Min, m.Dflt = r.config(), r.config(), r.config()
	return r.finish(m)
}

// ReconfigureRequest is the request of dynamic_reconfigure/Reconfigure.
type ReconfigureRequest struct{ Config Config }

// Type implements [Message].
func (*ReconfigureRequest) Type() Type { return types["dynamic_reconfigure/ReconfigureRequest"] }

// Encode implements [Message].
func (m *ReconfigureRequest) Encode(buf []byte) []byte { return m.Config.Encode(buf) }

// Decode implements [Message].
func (m *ReconfigureRequest) Decode(data []byte) error { return m.Config.Decode(data) }

// ReconfigureResponse is the response of dynamic_reconfigure/Reconfigure.
type ReconfigureResponse struct{ Config Config }

// Type implements [Message].
func (*ReconfigureResponse) Type() Type { return types["dynamic_reconfigure/ReconfigureResponse"] }

// Encode implements [Message].
func (m *ReconfigureResponse) Encode(buf []byte) []byte { return m.Config.Encode(buf) }

// Decode implements [Message].
func (m *ReconfigureResponse) Decode(data []byte) error { return m.Config.Decode(data) }
