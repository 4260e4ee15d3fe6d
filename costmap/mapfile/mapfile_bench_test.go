package mapfile_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/test/workload"
)

// spelled returns an encoder that writes a header, then a word for each cell.
func spelled(header func(side int) string, free, wall, lineEnd string) func(io.Writer, *image.Gray) error {
	return func(w io.Writer, picture *image.Gray) error {
		fmt.Fprint(w, header(picture.Stride))
		for i, grey := range picture.Pix {
			word := free
			if grey == 0 {
				word = wall
			}
			if (i+1)%picture.Stride == 0 {
				word += lineEnd
			}
			if _, err := io.WriteString(w, word); err != nil {
				return err
			}
		}
		return nil
	}
}

// pngAs returns an encoder for the kind of PNG that suits a type of image.
func pngAs[T draw.Image](blank func(image.Rectangle) T) func(io.Writer, *image.Gray) error {
	return func(w io.Writer, picture *image.Gray) error {
		converted := blank(picture.Rect)
		draw.Draw(converted, picture.Rect, picture, image.Point{}, draw.Src)
		return png.Encode(w, converted)
	}
}

func BenchmarkLoad(b *testing.B) {
	sized := func(format string) func(int) string {
		return func(side int) string { return fmt.Sprintf(format, side, side) }
	}
	for _, format := range []struct {
		file   string
		encode func(io.Writer, *image.Gray) error
	}{
		{"p5.pgm", spelled(sized("P5\n%d %d\n255\n"), "\xfe", "\x00", "")},
		{"p2.pgm", spelled(sized("P2\n%d %d\n255\n"), "254 ", "0 ", "\n")},
		{"grey.png", pngAs(image.NewGray)},
		{"grey16.png", pngAs(image.NewGray16)},
		{"rgb.png", pngAs(image.NewRGBA)},
		{"rgb16.png", pngAs(image.NewRGBA64)},
		{"palette.png", pngAs(func(r image.Rectangle) *image.Paletted {
			return image.NewPaletted(r, color.Palette{color.Black, color.White})
		})},
		{"alpha.png", func(w io.Writer, picture *image.Gray) error {
			converted := image.NewNRGBA(picture.Rect)
			draw.Draw(converted, picture.Rect.Inset(1), picture, image.Pt(1, 1), draw.Src)
			return png.Encode(w, converted)
		}},
		{"grey.bmp", func(w io.Writer, picture *image.Gray) error { return bmp.Encode(w, picture) }},
		{"grey.jpg", func(w io.Writer, picture *image.Gray) error { return jpeg.Encode(w, picture, nil) }},
		{"movingai.map", spelled(sized("type octile\nheight %d\nwidth %d\nmap\n"), ".", "@", "\n")},
		{"maze.txt", spelled(func(int) string { return "" }, "0 ", "1 ", "\n")},
	} {
		workload.Rooms(b, format.file, func(b *testing.B, grid *costmap.Grid) {
			picture := image.NewGray(grid.Bounds())
			for i, occupancy := range grid.Data {
				if occupancy == costmap.OccupancyFree {
					picture.Pix[i] = 254
				}
			}
			var content bytes.Buffer
			if err := format.encode(&content, picture); err != nil {
				b.Fatal(err)
			}
			path := saveInput(b, format.file, content.String())
			if extension := filepath.Ext(path); extension != ".map" && extension != ".txt" {
				path = saveInput(b, "map.yaml", fmt.Sprintf(
					"image: %q\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n", path))
			}
			workload.Time(b, len(grid.Data), "cell", func() error {
				_, err := mapfile.Load(path)
				return err
			})
		})
	}
	workload.Sizes(b, "zones", func(b *testing.B, n int) {
		const zone = `{"type":"Feature","properties":{"keepout":true},` +
			`"geometry":{"type":"Polygon","coordinates":[[[0.5,0.5],[3.25,1],[1,3.25],[0.5,0.5]]]}}`
		path := saveInput(b, "zones.geojson", `{"type":"FeatureCollection","features":[`+strings.Repeat(zone+",", n-1)+zone+"]}")
		workload.Time(b, n, "zone", func() error {
			_, _, err := mapfile.LoadZones(path)
			return err
		})
	}, 100, 10_000)
}

func saveInput(b *testing.B, name, content string) string {
	path := filepath.Join(b.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}
