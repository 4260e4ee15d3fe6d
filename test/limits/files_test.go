package limits_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
)

const (
	mapYAML = "image: m.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
	plan    = "plan --start 0.5,0.5 --goal 1.5,1.5 --map "
)

// withRoom returns an empty map of 2 x 2 m, m.yaml, and one more file.
func withRoom(name, text string) map[string]string {
	files := map[string]string{"m.yaml": mapYAML, "m.pgm": "P5 40 40 255\n" + strings.Repeat("\xfe", 1600)}
	files[name] = text
	return files
}

func keepOut(name, ring string) string {
	return `{"type": "Feature", "properties": {"keepout": true, "name": ` + name + `}, "geometry": {"type": "Polygon", "coordinates": [[` + ring + `]]}}`
}

// nestedAliases returns a list of a few hundred bytes that stands for a billion values.
func nestedAliases() string {
	text := "[&a0 1"
	for i := range 9 {
		text += fmt.Sprintf(", &a%d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text + "]"
}

// bagWith returns a bag of a map, a goal and settings.
func bagWith(t *testing.T, compression bag.Compression, settings string) []byte {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "a.bag"))
	check(t, err)
	defer file.Close()
	writer := bag.NewWriter(file, compression)
	for topic, m := range map[string]msg.Message{
		"/map": room(), "/move_base_simple/goal": at(1, 1), "/tf": &msg.TFMessage{}, "/gridstar/settings": &msg.String{Data: settings},
	} {
		check(t, writer.Write(bag.Connection{Topic: topic, Type: m.Type()}, time.Unix(1, 0), m.Encode(nil)))
	}
	check(t, writer.Close())
	data, err := os.ReadFile(file.Name())
	check(t, err)
	return data
}

// claiming makes the four bytes after a marker claim nearly 4 GiB.
func claiming(data []byte, marker string) string {
	_, rest, _ := bytes.Cut(data, []byte(marker))
	copy(rest, "\xf0\xff\xff\xff")
	return string(data)
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	const settings, room = plan + "m.yaml --config f", plan + "m.yaml"
	edited := func(from, to string) string { return strings.Replace(mapYAML, from, to, 1) }
	for name, c := range map[string]struct{ args, file, text, want string }{
		"cells":              {room, "m.pgm", "P5 30000 30000 255\n", "400000000 in all"},
		"side":               {room, "m.pgm", "P5 70000 1 255\n", "65536 a side"},
		"missing pixels":     {room, "m.pgm", "P5 20000 20000 65535\n", "ends before"},
		"maze":               {plan + "f", "f", strings.Repeat("0", 70_000), "limit of 65536"},
		"Moving AI":          {plan + "f", "f", "type octile\nheight 60000\nwidth 60000\nmap\n", "400000000 in all"},
		"resolution":         {room + " --set motion_model=dubins", "m.yaml", edited("0.05", "1e6"), "100 metres a cell"},
		"origin":             {room, "m.yaml", edited("[0,", "[1e300,"), "limit of 1e+09 m"},
		"map YAML":           {room, "m.yaml", mapYAML + strings.Repeat("#", 1<<20), "limit of 1 MiB"},
		"map YAML's repeats": {room, "m.yaml", strings.Repeat("a: 1\n", 100_000), "already defined"},
		"map YAML's aliases": {room, "m.yaml", edited("negate: 0", "negate: "+nestedAliases()), "negate must be"},
		"inflation":          {room + " --set inflation_radius=26", "f", "", "limit is 500 cells"},
		"corners":            {settings, "f", "footprint: [" + repeat("[0.%d, 0.1], ", 257) + "]", "limit is 256"},
		"far corner":         {settings, "f", "footprint: [[1e9, 0], [0, 0.1], [0, -0.1]]", "limit of 100"},
		"settings":           {settings, "f", strings.Repeat("#", 1<<20+1), "1 MiB"},
		"keys":               {settings, "f", repeat("k%d: 1\n", 20_001), "20000 keys"},
		"levels":             {settings, "f", "a: &a {b: *a}", "16 levels"},
		"nested aliases":     {settings, "f", "footprint: " + nestedAliases(), "limit of 16 MiB"},
		"repeated aliases":   {settings, "f", "a: &a [" + strings.Repeat("1,", 100_000) + "]\n" + repeat("k%d: *a\n", 10_000), "limit of 16 MiB"},
		"repeats in a list":  {settings, "f", "footprint: [{" + strings.Repeat("a,", 100_000) + "}]", "footprint cannot be"},
		"zone vertices":      {room + " --set zones=f", "f", keepOut(`"a"`, repeat("[%d, 1],", 200_000)+"[0, 0]"), "limit of 200000 vertices"},
		"zone file":          {room + " --set zones=f", "f", strings.Repeat(" ", 32<<20+1), "limit of 32 MiB"},
		"queries":            {"plan --map m.yaml --queries f", "f", strings.Repeat("\n", 64<<20+1), "limit of 64 MiB"},
		"bag's header":       {"replay f", "f", claiming(bagWith(t, bag.Plain, ""), "V2.0\n"), "limit is 1 MiB"},
		"bag's settings":     {"replay f", "f", string(bagWith(t, bag.Plain, strings.Repeat("a: 1\n", 100_000))), "20000 keys"},
		"bag's chunk":        {"replay f", "f", claiming(bagWith(t, bag.LZ4, ""), "size="), "limit of 1024 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			command := capped(t, withRoom(c.file, c.text), strings.Fields(c.args)...)
			output, err := command.CombinedOutput()
			if text := string(output); command.ProcessState.ExitCode() != 2 || !strings.Contains(text, c.want) || len(text) > 1000 {
				t.Errorf("%v; want a short refusal with %q, got:\n%.1000s", err, c.want, text)
			}
		})
	}
}

func TestAZonesNameStaysText(t *testing.T) {
	files := withRoom("zones", keepOut(`"=1+1,\"é\"}\n<b>\\"`, "[1, 1], [2, 1], [2, 2], [1, 2]"))
	files["queries"] = "0.4,0.4,1.5,1.5\n"
	answer := func(format string) []byte {
		output, _ := capped(t, files, "plan", "--map=m.yaml", "--set=zones=zones", "--queries=queries", "--format="+format).Output() // the plan fails
		return output
	}
	var object struct{ Message string }
	check(t, json.Unmarshal(answer("json"), &object))
	if !strings.Contains(object.Message, `"=1+1,\"é\"}\n<b>\\"`) || strings.ContainsAny(object.Message[:1], "=+-@") {
		t.Fatalf("the message must quote the name, and not start as a formula does: %s", object.Message)
	}
	var collection struct {
		Features []struct{ Properties struct{ Message string } }
	}
	check(t, json.Unmarshal(answer("geojson"), &collection))
	if len(collection.Features) != 1 || collection.Features[0].Properties != object {
		t.Errorf("GeoJSON has %v", collection)
	}
	rows, err := csv.NewReader(bytes.NewReader(answer("csv"))).ReadAll()
	check(t, err)
	if len(rows) != 2 || rows[1][len(rows[1])-1] != object.Message {
		t.Errorf("CSV has %q", rows)
	}
}
