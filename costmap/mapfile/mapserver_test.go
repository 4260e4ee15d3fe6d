package mapfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/bmp"

	"gridstar/costmap"
)

const saverYAML = "image: map.img\nresolution: 0.05\norigin: [3, -2, 1.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"

// saverPGM holds a wall, an unknown cell and a free one.
const saverPGM = "P5\n# saved\n3 1\n255\n\x00\xcd\xfe"

func loadImage(yaml, picture string) (*Map, error) {
	return LoadFS(fstest.MapFS{"maps/map.yaml": {Data: []byte(yaml)}, "maps/map.img": {Data: []byte(picture)}}, "maps/map.yaml")
}

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(saverYAML) }

func wantCells(t *testing.T, m *Map, err error, want ...int8) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(m.Grid.Data, want) {
		t.Errorf("cells = %v, want %v", m.Grid.Data, want)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error = %v, want one line with %q", err, words)
	}
}

func encode(t *testing.T, encoder func(io.Writer, image.Image) error, picture image.Image) string {
	t.Helper()
	var file strings.Builder
	if err := encoder(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestSavedUnknownFollowsTheThresholds(t *testing.T) {
	loose := edit("0.196", "0.25")
	for _, c := range []struct {
		name, yaml, pgm string
		want            []int8
		warnings        int
	}{
		{"strict", saverYAML, saverPGM, []int8{100, -1, 0}, 0},
		{"loose", loose, saverPGM, []int8{100, 0, 0}, 1},
		{"loose with no such grey", loose, "P2 3 1 255 0 206 254", []int8{100, 0, 0}, 0},
		{"swapped", edit("0.196", "0.65", "0.65", "0.196"), saverPGM, []int8{100, 100, 0}, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := loadImage(c.yaml, c.pgm)
			wantCells(t, m, err, c.want...)
			if len(m.Warnings) != c.warnings {
				t.Errorf("warnings = %q, want %d", m.Warnings, c.warnings)
			}
		})
	}
}

func TestEveryEncodingGivesTheSameGrid(t *testing.T) {
	box := image.Rect(0, 0, 3, 2)
	grey := &image.Gray{Pix: []byte{0, 205, 254, 254, 254, 0}, Stride: 3, Rect: box}
	as := func(picture draw.Image) image.Image {
		draw.Draw(picture, box, grey, image.Point{}, draw.Src)
		return picture
	}
	greys := color.Palette{color.Gray{254}, color.Gray{0}, color.Gray{205}}
	for name, file := range map[string]string{
		"P5":                "P5 3 2 255\n" + string(grey.Pix),
		"P5 from Windows":   "P5\r\n3 2\r\n255\r\n" + string(grey.Pix),
		"P5 of 16 bits":     "P5 3 2 65535\n" + string(as(image.NewGray16(box)).(*image.Gray16).Pix),
		"P5 with white 5":   "P5 3 2 5\n\x00\x04\x05\x05\x05\x00",
		"P2 with comments":  "P2#a\n3 2 #b\n255\n0 205 254 #c\n254 254 0 #d",
		"grey PNG":          encode(t, png.Encode, grey),
		"RGB PNG":           encode(t, png.Encode, as(image.NewRGBA(box))),
		"RGBA PNG":          encode(t, png.Encode, withAlpha{grey}),
		"palette PNG":       encode(t, png.Encode, as(image.NewPaletted(box, greys))),
		"16-bit grey PNG":   encode(t, png.Encode, as(image.NewGray16(box))),
		"16-bit colour PNG": encode(t, png.Encode, as(image.NewRGBA64(box))),
		"grey BMP":          encode(t, bmp.Encode, grey),
		"colour BMP":        encode(t, bmp.Encode, as(image.NewRGBA(box))),
	} {
		t.Run(name, func(t *testing.T) {
			m, err := loadImage(edit("0.65", "0.9"), file)
			wantCells(t, m, err, 0, 0, 100, 100, -1, 0)
			want := costmap.Geometry{Width: 3, Height: 2, Resolution: 0.05, Origin: costmap.Pose{X: 3, Y: -2, Yaw: 1}}
			if m.Grid.Geometry != want || m.Text {
				t.Errorf("geometry = %v, text = %v", m.Grid.Geometry, m.Text)
			}
		})
	}
}

// withAlpha makes the PNG encoder write an alpha channel for an opaque picture.
type withAlpha struct{ image.Image }

func (withAlpha) Opaque() bool            { return false }
func (withAlpha) ColorModel() color.Model { return color.NRGBAModel }

func TestJPEG(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 16, 1))
	draw.Draw(picture, image.Rect(8, 0, 16, 1), image.White, image.Point{}, draw.Src)
	m, err := loadImage(saverYAML, encode(t, func(w io.Writer, p image.Image) error { return jpeg.Encode(w, p, nil) }, picture))
	wantCells(t, m, err, append(slices.Repeat([]int8{100}, 8), make([]int8, 8)...)...)
}

func TestModes(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 5, 1))
	for x, c := range []color.NRGBA{{0, 0, 0, 255}, {100, 150, 200, 255}, {255, 255, 255, 255}, {255, 255, 255, 254}, {0, 0, 0, 0}} {
		picture.SetNRGBA(x, 0, c)
	}
	for yaml, want := range map[string][]int8{
		saverYAML:                                    {100, -1, 0, -1, -1},
		saverYAML + "mode: Scale":                    {100, 47, 0, -1, -1},
		saverYAML + "mode: raw":                      {0, 150 - 256, -1, -1, -1},
		edit("negate: 0", "negate: true"):            {0, -1, 100, 100, -1},
		edit("negate: 0", "negate: 1") + "mode: raw": {-1, 105, 0, -1, -1},
	} {
		m, err := loadImage(yaml, encode(t, png.Encode, picture))
		wantCells(t, m, err, want...)
	}
}

func TestWallPaintedWithASoftBrushIsStillAnObstacle(t *testing.T) {
	paints := color.Palette{color.NRGBA{A: 254}, color.NRGBA{A: 230}, color.NRGBA{A: 60}, color.NRGBA{}, color.NRGBA{255, 255, 255, 230}}
	box := image.Rect(0, 0, len(paints), 1)
	for _, picture := range []draw.Image{image.NewNRGBA(box), image.NewNRGBA64(box), image.NewPaletted(box, paints)} {
		for x, paint := range paints {
			picture.Set(x, 0, paint)
		}
		for _, yaml := range []string{saverYAML, saverYAML + "mode: scale"} {
			m, err := loadImage(yaml, encode(t, png.Encode, picture))
			wantCells(t, m, err, 100, 100, 100, -1, -1)
		}
	}
}

func TestRowReadersAgreeWithPlainColours(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	box := image.Rect(0, 0, 37, 23)
	colours := append(color.Palette{color.Transparent, color.NRGBA{255, 255, 255, 254}}, palette.WebSafe...)
	for _, picture := range []draw.RGBA64Image{
		image.NewGray(box), image.NewGray16(box), image.NewRGBA(box), image.NewNRGBA(box),
		image.NewNRGBA64(box), image.NewCMYK(box), image.NewPaletted(box, colours),
	} {
		levels := make([]level, box.Dx())
		for y := range box.Dy() {
			for x := range box.Dx() {
				v := random.Uint32()
				picture.Set(x, y, color.NRGBA{uint8(v), uint8(v >> 8), uint8(v >> 16), []uint8{255, 255, 254, 0}[v>>30]})
			}
			rowReader(picture)(y, levels)
			for x, got := range levels {
				r, g, b, a := picture.At(x, y).RGBA()
				want := level(r/256 + g/256 + b/256)
				if paint := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA); a == 0 {
					want = transparent
				} else if a < 0xffff {
					want = translucent + level(paint.R) + level(paint.G) + level(paint.B)
				}
				if got != want {
					t.Fatalf("%T at (%d, %d): level %d, want %d", picture, x, y, got, want)
				}
			}
		}
	}
}

func utf16(text string) string {
	file := []byte{0xff, 0xfe}
	for _, c := range text {
		file = binary.LittleEndian.AppendUint16(file, uint16(c))
	}
	return string(file)
}

func TestYAMLAsPeopleSaveIt(t *testing.T) {
	for _, yaml := range []string{
		"\ufeff" + edit("\n", "\r\n"),
		utf16(saverYAML),
		"---\n# office\n" + edit("0.05", `"5e-2"`, "map.img", "'./map.img'", "negate: 0", "negate: False") + "floor: 2\n",
		edit("[3, -2, 1.0]", "\n  - 3\n  - -2\n  - 1"),
	} {
		m, err := loadImage(yaml, saverPGM)
		wantCells(t, m, err, 100, -1, 0)
	}
}

func TestAnOriginWithNoYawAndAColourPGM(t *testing.T) {
	for _, picture := range []string{"P6 3 1 255\n\x30\x00\x00\xcd\xcd\xcd\xff\xf0\xff", "P3 3 1 255 48 0 0 205 205 205 255 240 255"} {
		m, err := loadImage(edit("1.0]", "-nan]"), picture)
		wantCells(t, m, err, 100, -1, 0)
		if m.Grid.Origin != (costmap.Pose{X: 3, Y: -2}) {
			t.Errorf("the origin is %v", m.Grid.Origin)
		}
	}
}

func TestBadYAML(t *testing.T) {
	for yaml, words := range map[string]string{
		"":                                     "maps/map.yaml: image is missing",
		edit("negate: 0\n", ""):                "negate is missing",
		edit("negate: 0", "negate:"):           "negate is \"\"",
		edit("0.05", "0,05"):                   `line 2: resolution is "0,05"`,
		edit("0.05", "0"):                      "positive",
		edit("0.05", "nan"):                    "positive",
		edit("0.65", "65"):                     "occupied_thresh is \"65\"; it must be a number from 0 to 1",
		edit("3, -2", "3,5, -2"):               "line 3: origin must be three numbers",
		edit("3, -2", "inf, -2"):               "origin must be three numbers",
		saverYAML + "mode: binary":             "trinary, scale or raw",
		saverYAML + "negate: 1":                "already defined",
		"image: [":                             "line 1",
		edit("map.img", "/home/ada/map.img"):   `write "image: map.img"`,
		edit("map.img", `C:\Maps\map.img`):     `write "image: map.img"`,
		edit("map.img", "maps/map.img"):        `write "image: map.img"`,
		edit("map.img", "other.img"):           "image: other.img: file does not exist",
		saverYAML + strings.Repeat("#", 1<<20): "limit",
	} {
		_, err := loadImage(yaml, saverPGM)
		wantError(t, err, words)
	}
}

func TestBadImages(t *testing.T) {
	small := encode(t, png.Encode, image.NewGray(image.Rect(0, 0, 1, 1)))
	huge := []byte(small)
	binary.BigEndian.PutUint32(huge[16:], 60_000)
	binary.BigEndian.PutUint32(huge[20:], 60_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for file, words := range map[string]string{
		"":                       "save it again as PGM, PNG, BMP or JPEG",
		small[:40]:               "save it again",
		string(huge):             "60000 x 60000 cells; the limit",
		"P5 1000000 1000000 255": "the limit",
		"P5 20000 20000 255\n":   "ends before",
		"P2 20000 20000 255\n0":  "ends before",
		"P6 2 1 255\nabc":        "ends before",
		"P5 2 1 65535\nabc":      "ends before",
		"P5 0 1 255\n":           "empty",
		"P5 # cut":               "header",
		"P5 1 1 0\n\x00":         "header",
		"P2 2 1 255 0 -7":        "pixel 2",
		"P2 2 1 255 0 256":       "pixel 2",
		"P2 2 1 255 0 # cut":     "pixel 2",
	} {
		_, err := loadImage(saverYAML, file)
		wantError(t, err, words)
	}
}

func TestAnImageIsNotAMap(t *testing.T) {
	grey := image.NewGray(image.Rect(0, 0, 1, 1))
	for _, file := range []string{saverPGM, encode(t, png.Encode, grey), encode(t, bmp.Encode, grey), "\xff\xd8\xff\xe0\x00\x10JFIF"} {
		_, err := loadText(file)
		wantError(t, err, "give the map's YAML")
	}
}

func FuzzPGM(f *testing.F) {
	for _, seed := range []string{saverPGM, "P2 2 1 9 #\n0 9", "P5 1 1 999\r\n\x01\x02"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if !isPGM(data) {
			return
		}
		decoded, err := decodePGM(data)
		picture, isGrey := decoded.(*image.Gray)
		if err != nil || !isGrey {
			return
		}
		again, err := decodePGM(fmt.Appendf(nil, "P5 %d %d 255\n%s", picture.Rect.Dx(), picture.Rect.Dy(), picture.Pix))
		if err != nil || !bytes.Equal(again.(*image.Gray).Pix, picture.Pix) || len(picture.Pix) > len(data) {
			t.Errorf("%d pixels from %d bytes do not survive saving: %v", len(picture.Pix), len(data), err)
		}
	})
}

func TestImagePathsFromOtherMachines(t *testing.T) {
	const name = "Büro 2/plan é.pgm"
	load := func(path string) (*Map, error) {
		return LoadFS(fstest.MapFS{"Büro 2/m.yaml": {Data: []byte(edit("map.img", path))}, name: {Data: []byte(saverPGM)}}, "Büro 2/m.yaml")
	}
	for _, path := range []string{"plan é.pgm", `"../Büro 2/plan é.pgm"`, "plan é.pgm # caf\xe9, in Windows-1252"} {
		m, err := load(path)
		wantCells(t, m, err, 100, -1, 0)
	}
	const beside = `write "image: plan é.pgm"`
	for path, words := range map[string]string{
		`C:\My Maps\plan é.pgm`:      beside,
		`\\server\maps\Plan É.PGM`:   beside,
		"/Users/me/plan e\u0301.pgm": beside,
		"package://site/plan é.pgm":  beside,
		`"C:\Users\me\plan é.pgm"`:   "a Windows path in single quotes",
		"plan \xe9.pgm":              "save the YAML as UTF-8",
	} {
		_, err := load(path)
		wantError(t, err, words)
	}
}

func FuzzYAML(f *testing.F) {
	f.Add(saverYAML + "mode: &a scale\nb: [*a, {c: 1}]")
	f.Fuzz(func(t *testing.T, yaml string) {
		if m, err := loadImage(yaml, saverPGM); err == nil && m.Grid.Validate() != nil {
			t.Errorf("an invalid grid is read: %v", m.Grid.Validate())
		}
	})
}
