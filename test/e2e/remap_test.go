package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/realros"
)

// writeLaunch writes a launch file in which some tags come before an include of one of the package's.
func writeLaunch(t *testing.T, core *realros.Core, tags, included, args string) string {
	t.Helper()
	file := filepath.Join(core.Home, "outer.launch")
	text := fmt.Sprintf(`<launch><group ns="robot">%s<include file="$(find gridstar)/launch/%s">%s</include></group></launch>`, tags, included, args)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestLaunchFilesInheritRemaps(t *testing.T) {
	const remaps = `<remap from="map" to="/site"/><remap from="move_base_simple/goal" to="/target"/><remap from="~plan" to="/route"/>`
	bag := fmt.Sprintf(`<arg name="bag" value=%q/>`, roomBag(t))
	for name, c := range map[string]struct{ tags, file, args, topics string }{
		"the planner": {remaps, "gridstar.launch", "", "/site /site_updates /target /route"},
		"an argument wins": {
			remaps, "gridstar.launch", `<arg name="map_topic" value="/floor"/><arg name="plan_topic" value="path"/>`, "/floor /target /robot/path",
		},
		"a replay":             {remaps, "replay.launch", bag, "/site /target /route"},
		"a replay, unremapped": {"", "replay.launch", bag, "/map /move_base_simple/goal /robot/gridstar/plan"},
	} {
		t.Run(name, func(t *testing.T) {
			core := start(t)
			core.Spawn("roslaunch", writeLaunch(t, core, c.tags, c.file, c.args)).Await("waiting: ")
			realros.Eventually(t, "the node to have "+c.topics, func() bool {
				info := core.Run("rosnode", "info", "--quiet", "/robot/gridstar")
				for topic := range strings.FieldsSeq(c.topics) {
					if !strings.Contains(info, "* "+topic+" [") {
						return false
					}
				}
				return true
			})
		})
	}
}

func TestTheFollowerInheritsARemap(t *testing.T) {
	core := prepare(t)
	// Of the arguments that roslaunch prints, the later remap wins.
	outer := writeLaunch(t, core, `<remap from="plan" to="/route"/>`, "gazebo.launch", `<arg name="simulator" value="false"/>`)
	contains(t, core.Run("roslaunch", "--args", "/robot/pure_pursuit", outer), "plan:=gridstar/plan plan:=/route")
}
