package costmap

// Cost bytes, as in costmap_2d.
const (
	Free      uint8 = 0
	MaxGraded uint8 = 252 // the dearest cell that can be entered
	Inscribed uint8 = 253 // the body's core would break the margin
	Lethal    uint8 = 254
	Unknown   uint8 = 255
)

const occupancyInscribed = 99

// PublishedValue returns the occupancy value by which costmap_2d publishes a cost.
func PublishedValue(cost uint8) int8 {
	switch cost {
	case Free:
		return OccupancyFree
	case Inscribed:
		return occupancyInscribed
	case Lethal:
		return OccupancyFull
	case Unknown:
		return OccupancyUnknown
	}
	return int8(1 + 97*(int(cost)-1)/251)
}

// costTable holds the cost of each occupancy value, indexed by its bits.
type costTable [256]uint8

func newCostTable(o Options) *costTable {
	var table costTable
	for bits := range table {
		table[bits] = o.ownCost(int(int8(bits)))
	}
	return &table
}

// ownCost is a cell's cost before inflation.
func (o Options) ownCost(occupancy int) uint8 {
	switch {
	case o.RawCosts:
		return uint8(occupancy)
	case occupancy == int(OccupancyUnknown):
		return Unknown
	case occupancy < 0 || occupancy >= int(OccupancyFull):
		return Lethal
	case occupancy == 0:
		return Free
	case o.MapIsCostmap && occupancy == occupancyInscribed:
		return Inscribed
	case o.MapIsCostmap:
		return uint8(1 + ((occupancy-1)*251+96)/97) // the least cost that is published as this value
	case occupancy >= o.LethalCostThreshold:
		return Lethal
	case o.Trinary:
		return Free
	}
	return uint8(int(Lethal) * occupancy / o.LethalCostThreshold)
}
