package msg

// MapMetaData is nav_msgs/MapMetaData.
type MapMetaData struct {
	MapLoadTime   Time
	Resolution    float32 // metres a cell
	Width, Height uint32
	Origin        Pose
}

func (r *reader) mapMetaData() MapMetaData {
	return MapMetaData{r.time(), r.float32(), r.uint32(), r.uint32(), r.pose()}
}

// Type implements [Message].
func (*MapMetaData) Type() Type { return types["nav_msgs/MapMetaData"] }

// Encode implements [Message].
func (m *MapMetaData) Encode(buf []byte) []byte {
	buf = appendFloat32(m.MapLoadTime.encode(buf), m.Resolution)
	return m.Origin.encode(appendUint32(appendUint32(buf, m.Width), m.Height))
}

// Decode implements [Message].
func (m *MapMetaData) Decode(data []byte) error {
	r := reader{data: data}
	*m = r.mapMetaData()
	return r.finish(m)
}

// OccupancyGrid is nav_msgs/OccupancyGrid.
type OccupancyGrid struct {
	Header Header
	Info   MapMetaData
	Data   []int8
}

// Type implements [Message].
func (*OccupancyGrid) Type() Type { return types["nav_msgs/OccupancyGrid"] }

// Encode implements [Message].
func (m *OccupancyGrid) Encode(buf []byte) []byte {
	return appendCells(m.Info.Encode(m.Header.encode(buf)), m.Data)
}

// Decode implements [Message].
func (m *OccupancyGrid) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *OccupancyGrid) read(r *reader) { *m = OccupancyGrid{r.header(), r.mapMetaData(), r.cells()} }

// OccupancyGridUpdate is map_msgs/OccupancyGridUpdate.
type OccupancyGridUpdate struct {
	Header        Header
	X, Y          int32
	Width, Height uint32
	Data          []int8
}

// Type implements [Message].
func (*OccupancyGridUpdate) Type() Type { return types["map_msgs/OccupancyGridUpdate"] }

// Encode implements [Message].
func (m *OccupancyGridUpdate) Encode(buf []byte) []byte {
	buf = m.Header.encode(buf)
	for _, v := range [...]uint32{uint32(m.X), uint32(m.Y), m.Width, m.Height} {
		buf = appendUint32(buf, v)
	}
	return appendCells(buf, m.Data)
}

// Decode implements [Message].
func (m *OccupancyGridUpdate) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *OccupancyGridUpdate) read(r *reader) {
	*m = OccupancyGridUpdate{r.header(), int32(r.uint32()), int32(r.uint32()), r.uint32(), r.uint32(), r.cells()}
}

// GetMapRequest is the request of nav_msgs/GetMap.
type GetMapRequest struct{}

// Type implements [Message].
func (*GetMapRequest) Type() Type { return types["nav_msgs/GetMapRequest"] }

// Encode implements [Message].
func (*GetMapRequest) Encode(buf []byte) []byte { return buf }

// Decode implements [Message].
func (m *GetMapRequest) Decode(data []byte) error { return (&reader{data: data}).finish(m) }

// GetMapResponse is the response of nav_msgs/GetMap.
type GetMapResponse struct{ Map OccupancyGrid }

// Type implements [Message].
func (*GetMapResponse) Type() Type { return types["nav_msgs/GetMapResponse"] }

// Encode implements [Message].
func (m *GetMapResponse) Encode(buf []byte) []byte { return m.Map.Encode(buf) }

// Decode implements [Message].
func (m *GetMapResponse) Decode(data []byte) error { return m.Map.Decode(data) }
