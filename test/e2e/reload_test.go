package e2e_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReloadAndSeveralGoalsFromTheCommandLine(t *testing.T) {
	core, zones := start(t), filepath.Join(t.TempDir(), "zones.geojson")
	writeZone := func(rule string) {
		const area = `"geometry": {"type": "Polygon", "coordinates": [[[6, -1], [7, -1], [7, 20], [6, 20]]]}`
		check(t, os.WriteFile(zones, []byte(`{"type": "Feature", "properties": {"name": "ramp", `+rule+`}, `+area+`}`), 0o600))
	}
	writeZone(`"one_way": 0`)
	core.Spawn(binary(), "node", "--set", "zones="+zones)
	robot := drivingRobot(t, core)

	writeZone(`"one_way": 180`)
	contains(t, core.Run("rosservice", "call", "/gridstar/reload"), "success: True")
	robot.awaitStop()
	robot.awaitStatus(`"ramp"`)
	writeZone(`"one_way":`)
	contains(t, core.Run("rosservice", "call", "/gridstar/reload"), "success: False", "the rules stay")

	core.Spawn("rostopic", "pub", "/gridstar/goals", "geometry_msgs/PoseArray",
		"{header: {frame_id: map}, poses: [{position: {x: 7.5, y: 5}}, {position: {x: 5.5, y: 0.5}}]}")
	robot.awaitPathTo(5.5, 0.5) // the nearer goal lies beyond the ramp
}
