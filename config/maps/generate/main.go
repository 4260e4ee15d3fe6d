// Command generate draws the example map from the rectangles in layout.go, and writes its image, its
// YAML and its Gazebo world into the maps folder. Run it with: go generate ./config
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

const (
	cell   = 5  // centimetres
	margin = 50 // centimetres of unknown space around the building

	// Greys as map_saver writes them.
	occupied, unknown, free = 0, 205, 254
)

func main() {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture()); err != nil {
		log.Fatal(err)
	}
	files := map[string][]byte{"warehouse.png": encoded.Bytes(), "warehouse.yaml": description(), "warehouse.world": world()}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join("maps", name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func metres(centimetres int) float64 { return float64(centimetres) / 100 }

func extent() image.Rectangle { return floor.Inset(-margin) }

// pixels converts a rectangle of the layout to the image, whose rows run downwards.
func pixels(r image.Rectangle) image.Rectangle {
	left, top := extent().Min.X, extent().Max.Y
	return image.Rect((r.Min.X-left)/cell, (top-r.Max.Y)/cell, (r.Max.X-left)/cell, (top-r.Min.Y)/cell)
}

func picture() *image.Gray {
	img := image.NewGray(pixels(extent()))
	fill := func(r image.Rectangle, grey uint8) {
		draw.Draw(img, pixels(r), image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
	}
	fill(extent(), unknown)
	fill(floor, free)
	for _, r := range obstacles {
		fill(r, occupied)
	}
	return img
}

func description() []byte {
	origin := extent().Min
	return fmt.Appendf(nil, `image: warehouse.png
resolution: %v
origin: [%v, %v, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
`, metres(cell), metres(origin.X), metres(origin.Y))
}
