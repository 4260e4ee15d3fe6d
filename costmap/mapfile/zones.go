package mapfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gridstar/costmap"
)

// maxZoneBytes leaves room for costmap.MaxZoneVertices in an indented file.
const maxZoneBytes = 32 << 20

const ruleForm = `give it the property "keepout": true, "cost": 1 to 252, or "one_way" with a heading in degrees`

// LoadZones reads a GeoJSON FeatureCollection or Feature of polygons in map coordinates.
// Each warning, and an error, is one line that names the file.
func LoadZones(path string) (zones []costmap.Zone, warnings []string, err error) {
	data, err := source(openFile).read(path, maxZoneBytes, "simplify the zones, or draw a keep-out mask")
	if err == nil {
		zones, warnings, err = decodeZones(data)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return zones, inFile(path, warnings), nil
}

// feature is a GeoJSON Feature whose geometry is still text, so that a fault in it can name the feature.
type feature struct {
	Properties geojson.Properties
	Geometry   json.RawMessage
}

func decodeFeatures(data []byte) ([]feature, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var document struct {
		Type     string
		Features []feature
		feature
	}
	err = json.Unmarshal(text, &document)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		return nil, fmt.Errorf("line %d: %w; zones are GeoJSON, with straight double quotes, no comments and no trailing commas", line, err)
	}
	switch {
	case err == nil && document.Type == "FeatureCollection" && document.Features != nil:
		return document.Features, nil
	case err == nil && document.Type == "Feature":
		return []feature{document.feature}, nil
	}
	return nil, errors.New(`this is not a GeoJSON FeatureCollection or Feature; write {"type": "FeatureCollection", ` +
		`"features": [{"type": "Feature", "properties": {...}, "geometry": {...}}]}`)
}

func decodeZones(data []byte) (zones []costmap.Zone, warnings []string, err error) {
	features, err := decodeFeatures(data)
	if err != nil {
		return nil, nil, err
	}
	if len(features) == 0 {
		warnings = append(warnings, "it holds no zones")
	}
	for i, f := range features {
		zone, err := f.zone()
		label := "feature " + strconv.Itoa(i+1)
		if zone.Name == "" {
			zone.Name = label
		} else {
			label += fmt.Sprintf(" (%.80q)", zone.Name)
		}
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("%s %w", label, err)
		case zone.KeepOut || zone.Cost != costmap.Free || zone.OneWay:
			zones = append(zones, zone)
		default:
			warnings = append(warnings, label+" is switched off: it is no keep-out and has no cost")
		}
	}
	return zones, warnings, costmap.Site{Zones: zones}.Validate()
}

// zone returns the feature's name even with an error. Keys have any case, and null or empty text is no
// value, because GIS tools save every column of a layer for every feature.
func (f feature) zone() (zone costmap.Zone, err error) {
	keys, ruled := slices.Sorted(maps.Keys(f.Properties)), false
	for _, key := range keys {
		value := strings.TrimSpace(fmt.Sprint(f.Properties[key]))
		if f.Properties[key] == nil || value == "" {
			continue
		}
		switch word := strings.ToLower(strings.TrimSpace(key)); {
		case word == "name":
			zone.Name = value
		case word == "keepout":
			keepOut, problem := parseKeepOut(value)
			zone.KeepOut, ruled, err = zone.KeepOut || keepOut, true, cmp.Or(err, problem)
		case word == "cost":
			cost, problem := parseCost(value)
			zone.Cost, ruled, err = max(zone.Cost, cost), true, cmp.Or(err, problem)
		case word == "one_way" || isOneWay(word, value):
			problem := parseOneWay(value, &zone)
			ruled, err = true, cmp.Or(err, problem)
		case oneSlipFrom(word, "keepout"): // beside a cost, it would otherwise leave the zone open
			err = cmp.Or(err, fmt.Errorf(`has the property %q; did you mean "keepout"? Correct or rename it`, key))
		}
	}
	if err == nil && !ruled {
		err = fmt.Errorf("has no rule among its properties %.40q; %s", keys[:min(len(keys), 10)], ruleForm)
	}
	if err == nil {
		zone.Area, err = decodeArea(f.Geometry)
	}
	return zone, err
}

func parseKeepOut(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "t", "yes", "1":
		return true, nil
	case "false", "f", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("has the keepout %.80q; give true or false", value)
}

func parseCost(value string) (uint8, error) {
	cost, err := strconv.ParseFloat(value, 64)
	if err != nil || cost < 0 || cost > float64(costmap.MaxGraded) || cost != float64(uint8(cost)) {
		return 0, fmt.Errorf(`has the cost %.80q; give a whole number from 1 to 252, or "keepout": true in its place`, value)
	}
	return uint8(cost), nil
}

// isOneWay reports whether a property is one_way, spelt otherwise. Road data has a "oneway" of its own, which is yes or no.
func isOneWay(word, value string) bool {
	_, err := strconv.ParseFloat(value, 64)
	return err == nil && oneSlipFrom(word, "one_way")
}

func parseOneWay(value string, zone *costmap.Zone) error {
	if strings.EqualFold(value, "false") || strings.EqualFold(value, "no") {
		return nil
	}
	degrees, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(value, "°")), 64)
	if err != nil || !(math.Abs(degrees) <= 360) {
		return fmt.Errorf("has the one_way %.80q; give a heading from -360 to 360 degrees, anticlockwise from the map's x axis: 0 is east and 90 north", value)
	}
	zone.OneWay, zone.Heading = true, degrees*math.Pi/180
	return nil
}

// oneSlipFrom reports whether two words differ in one stretch of at most two letters.
func oneSlipFrom(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2
}

func decodeArea(text json.RawMessage) (orb.MultiPolygon, error) {
	var raw struct {
		Type        string
		Coordinates json.RawMessage
	}
	if json.Unmarshal(text, &raw) != nil || raw.Type == "" {
		return nil, errors.New("has no geometry; give it a Polygon or a MultiPolygon, or delete it")
	}
	if raw.Type != "Polygon" && raw.Type != "MultiPolygon" {
		return nil, fmt.Errorf("is a %.40q; a zone is a Polygon or a MultiPolygon", raw.Type)
	}
	if geometry, err := geojson.UnmarshalGeometry(text); err == nil && wholePositions(raw.Coordinates) {
		switch area := geometry.Geometry().(type) {
		case orb.Polygon:
			return orb.MultiPolygon{area}, nil
		case orb.MultiPolygon:
			return area, nil
		}
	}
	return nil, fmt.Errorf("has coordinates that are not a %s's; write a Polygon as [[[x, y], [x, y], ...]], "+
		"in plain numbers with decimal points, and a MultiPolygon as a list of those", raw.Type)
}

// wholePositions reports whether each innermost list holds two or three numbers.
// orb would read a missing or null one as 0, and decimal commas as further dimensions.
func wholePositions(coordinates []byte) bool {
	for list := range bytes.SplitSeq(coordinates, []byte("[")) {
		position, _, innermost := bytes.Cut(list, []byte("]"))
		if commas := bytes.Count(position, []byte(",")); innermost && commas != 1 && commas != 2 {
			return false
		}
	}
	return !bytes.Contains(coordinates, []byte("null"))
}
