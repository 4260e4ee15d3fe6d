package mapfile

import (
	"fmt"
	"math"

	"github.com/paulmach/orb/geojson"

	"gridstar/costmap"
)

// FormatZones returns zones as the text of a zones file.
func FormatZones(zones []costmap.Zone) ([]byte, error) {
	collection := geojson.NewFeatureCollection()
	for _, zone := range zones {
		f := geojson.NewFeature(zone.Area)
		f.Properties = geojson.Properties{"name": zone.Name, "keepout": zone.KeepOut, "cost": zone.Cost}
		if zone.OneWay {
			f.Properties["one_way"] = math.Remainder(zone.Heading*180/math.Pi, 360)
		}
		collection.Append(f)
	}
	return collection.MarshalJSON()
}

// ParseZones is the inverse of [FormatZones].
func ParseZones(text []byte) ([]costmap.Zone, error) {
	if len(text) > maxZoneBytes {
		return nil, fmt.Errorf("the zones are over the limit of %d MiB", maxZoneBytes>>20)
	}
	zones, _, err := decodeZones(text)
	return zones, err
}
