package mapfile

import (
	"math"
	"strings"
	"testing"

	"gridstar/costmap"
)

const triangle = `{"type": "Polygon", "coordinates": [[[0, 0], [2, 0, 5], [0, 2]]]}`

func oneZone(properties, geometry string) []byte {
	return []byte("\ufeff" + `{"type": "FeatureCollection", "features": [` + "\r\n" +
		`{"type": "Feature", "properties": {` + properties + `}, "geometry": ` + geometry + `}]}`)
}

func TestZonesAsGISToolsSaveThem(t *testing.T) {
	for properties, want := range map[string]struct {
		keepOut bool
		cost    uint8
		name    string
	}{
		`"keepout": true, "name": "dock", "fid": 3`: {true, 0, "dock"},
		`"keepout": "true", "cost": null`:           {true, 0, "feature 1"},
		`"KEEPOUT": 1.0, "COST": 0, "NAME": 7`:      {true, 0, "7"},
		`"keepout": null, "cost": "120"`:            {false, 120, "feature 1"},
		`"keepout": "False", "cost": 252.0`:         {false, 252, "feature 1"},
	} {
		zones, _, err := decodeZones(oneZone(properties, triangle))
		if err != nil || len(zones) != 1 || zones[0].KeepOut != want.keepOut || zones[0].Cost != want.cost ||
			zones[0].Name != want.name || zones[0].Area[0][0][1].X() != 2 {
			t.Errorf("%s: got %+v (error %v), want %+v", properties, zones, err, want)
		}
	}
	if zones, warnings, err := decodeZones(oneZone(`"keepout": false`, triangle)); len(zones) != 0 || len(warnings) != 1 || err != nil {
		t.Errorf("a zone that is switched off gave %v, warnings %q and error %v", zones, warnings, err)
	}
}

func TestOneWayZones(t *testing.T) {
	for properties, degrees := range map[string]float64{
		`"one_way": 0`: 0, `"One_Way": "90", "keepout": false`: 90, `"oneway": -45.5`: -45.5, `"one-way": 180, "cost": 9`: 180, `"one_way": "270°"`: -90,
	} {
		zones, _, err := decodeZones(oneZone(properties, triangle))
		if err == nil {
			text, _ := FormatZones(zones)
			zones, err = ParseZones(text)
		}
		if err != nil || len(zones) != 1 || !zones[0].OneWay || math.Abs(zones[0].Heading*180/math.Pi-degrees) > 1e-9 {
			t.Errorf("%s: got %+v (error %v)", properties, zones, err)
		}
	}
	for _, properties := range []string{`"one_way": false, "cost": 9`, `"one_way": null, "cost": 9`, `"oneway": "yes", "cost": 9`} {
		if zones, _, err := decodeZones(oneZone(properties, triangle)); err != nil || zones[0].OneWay {
			t.Errorf("%s: got %+v (error %v)", properties, zones, err)
		}
	}
}

func TestZoneErrorsNameTheCause(t *testing.T) {
	polygon := func(coordinates string) []byte {
		return oneZone(`"cost": 1`, `{"type": "Polygon", "coordinates": `+coordinates+`}`)
	}
	for _, test := range []struct {
		text []byte
		want string
	}{
		{oneZone(`"name": "dock", "cots": 9`, triangle), `feature 1 ("dock") has no rule among its properties ["cots" "name"]`},
		{oneZone(`"keepout": null`, triangle), "has no rule"},
		{oneZone(`"keep_out": true, "cost": 9`, triangle), `"keep_out"; did you mean "keepout"`},
		{oneZone(`"keepout": "maybe"`, triangle), "give true or false"},
		{oneZone(`"one_way": true`, triangle), "give a heading"},
		{oneZone(`"one_way": "NaN"`, triangle), "give a heading"},
		{oneZone(`"cost": 254`, triangle), "from 1 to 252"},
		{oneZone(`"cost": 0.5`, triangle), "whole number"},
		{oneZone(`"cost": 1,`, triangle), "line 2"},
		{oneZone(`"cost": 1`, "null"), "has no geometry"},
		{oneZone(`"cost": 1`, `{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}`), `is a "LineString"`},
		{polygon(`[[0, 0], [1, 0], [0, 1]]`), "has coordinates"},
		{polygon(`[[[0,5, 0,5], [1, 0], [0, 1]]]`), "has coordinates"},
		{polygon(`[[[4], [1, 0], [0, 1]]]`), "has coordinates"},
		{polygon(`[[[4, null], [1, 0], [0, 1]]]`), "has coordinates"},
		{polygon(`[]`), "has coordinates"},
		{polygon(`[[[0, 0], [1, 0]]]`), "2 corners"},
		{[]byte(triangle), "not a GeoJSON FeatureCollection"},
	} {
		if _, _, err := decodeZones(test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got error %v, want one with %q", test.text, err, test.want)
		}
	}
}

func FuzzZones(f *testing.F) {
	f.Add(oneZone(`"keepout": true, "name": "a"`, triangle))
	f.Add(oneZone(`"cost": 9`, `{"type": "MultiPolygon", "coordinates": [[[[0, 0], [1e8, 0], [3, 5.5]], [[1, 1], [2, 1], [2, 2]]]]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		zones, _, err := decodeZones(data)
		if err != nil {
			wantError(t, err, "")
			return
		}
		options := costmap.DefaultOptions()
		options.Site.Zones = zones
		if _, err := costmap.Adopt(&costmap.Grid{Geometry: textGeometry(8, 8), Data: make([]int8, 64)}, options); err != nil {
			t.Errorf("zones that were read make no costmap: %v", err)
		}
	})
}
