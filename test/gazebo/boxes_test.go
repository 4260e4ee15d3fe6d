package gazebo_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

// readBoxes returns the footprints of the boxes in a world file.
func readBoxes(t *testing.T, world string) (boxes []r2.Box) {
	data, err := os.ReadFile(world)
	check(t, err)
	var sdf struct {
		Links []struct {
			Pose string `xml:"pose"`
			Size string `xml:"collision>geometry>box>size"`
		} `xml:"world>model>link"`
	}
	check(t, xml.Unmarshal(data, &sdf))
	for _, link := range sdf.Links {
		if link.Size == "" {
			continue
		}
		var x, y, z, roll, pitch, yaw, width, depth float64
		_, err := fmt.Sscan(link.Pose+" "+link.Size, &x, &y, &z, &roll, &pitch, &yaw, &width, &depth)
		check(t, err)
		boxes = append(boxes, r2.NewBox(x-width/2, y-depth/2, x+width/2, y+depth/2))
	}
	return boxes
}

func boxModel(box r2.Box) []byte {
	return fmt.Appendf(nil, `<sdf version="1.6"><model name="crate"><static>true</static><pose>%v %v 0.5 0 0 0</pose>
<link name="crate"><collision name="box"><geometry><box><size>%v %v 1</size></box></geometry></collision></link></model></sdf>`,
		box.Center().X, box.Center().Y, box.Size().X, box.Size().Y)
}
