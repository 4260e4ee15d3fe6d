package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"slices"

	_ "golang.org/x/image/bmp" // registers the format

	"gridstar/costmap"
)

// decodeImage decodes a map's image, whose bounds start at (0, 0). The result may share data's memory.
func decodeImage(data []byte) (image.RGBA64Image, error) {
	if isPGM(data) {
		return decodePGM(data)
	}
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, unreadable(err)
	}
	if err := checkSize(header.Width, header.Height); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, unreadable(err)
	}
	picture, ok := decoded.(image.RGBA64Image)
	if !ok {
		return nil, unreadable(errors.ErrUnsupported)
	}
	return picture, nil
}

func unreadable(err error) error {
	return fmt.Errorf("%w; save it again as PGM, PNG, BMP or JPEG", err)
}

// A level is the sum of a pixel's 8-bit red, green and blue, plus translucent if the pixel is neither opaque nor transparent.
type level uint16

const (
	savedUnknown level = 3 * 205 // what map savers write for an unknown cell
	translucent  level = 3*255 + 1
	transparent  level = 2 * translucent
)

func levelOf(c color.RGBA64) level {
	switch c.A {
	case 0xffff:
		return level(c.R>>8 + c.G>>8 + c.B>>8)
	case 0:
		return transparent
	}
	paint := color.NRGBAModel.Convert(c).(color.NRGBA)
	return translucent + level(paint.R) + level(paint.G) + level(paint.B)
}

type mode string

const (
	modeTrinary mode = "trinary"
	modeScale   mode = "scale"
	modeRaw     mode = "raw"
)

// shading says how pixels become occupancy values.
type shading struct {
	mode           mode
	negate         bool
	occupied, free float64
}

// occupancy follows ROS 1's map_server, except that a pixel that is not opaque is unknown unless its paint is an obstacle's.
func (s shading) occupancy(l level) int8 {
	if l == transparent {
		return costmap.OccupancyUnknown
	}
	if l >= translucent {
		painted := s.occupancy(l - translucent)
		if painted < costmap.OccupancyUnknown || int(painted) >= costmap.DefaultOptions().LethalCostThreshold {
			return painted
		}
		return costmap.OccupancyUnknown
	}
	grey := float64(l) / 3
	if s.negate {
		grey = 255 - grey
	}
	switch p := (255 - grey) / 255; {
	case s.mode == modeRaw:
		return int8(uint8(grey))
	case p > s.occupied:
		return costmap.OccupancyFull
	case p < s.free:
		return costmap.OccupancyFree
	case s.mode == modeTrinary:
		return costmap.OccupancyUnknown
	case p == s.free: // the thresholds may be equal
		return 1
	default:
		return int8(1 + float64(98*((p-s.free)/(s.occupied-s.free))))
	}
}

// convert returns the picture's cells, bottom row first, and whether it made a saver's unknown grey free.
func (s shading) convert(picture image.RGBA64Image) (cells []int8, unknownIsFree bool) {
	var table [transparent + 1]int8
	for l := range table {
		table[l] = s.occupancy(level(l))
	}
	watch := s.mode != modeRaw && !s.negate && table[savedUnknown] == costmap.OccupancyFree
	size := picture.Bounds().Size()
	cells = make([]int8, size.X*size.Y)
	levels := make([]level, size.X)
	readRow := rowReader(picture)
	for y := range size.Y {
		readRow(y, levels)
		row := cells[(size.Y-1-y)*size.X:][:len(levels)]
		for x, l := range levels {
			row[x] = table[l]
		}
		unknownIsFree = unknownIsFree || watch && slices.Contains(levels, savedUnknown)
	}
	return cells, unknownIsFree
}

// rowReader returns the fastest function that fills levels with row y of the picture.
func rowReader(picture image.RGBA64Image) func(y int, levels []level) {
	switch p := picture.(type) {
	case *image.Gray:
		return func(y int, levels []level) {
			for x, grey := range p.Pix[y*p.Stride:][:len(levels)] {
				levels[x] = 3 * level(grey)
			}
		}
	case *image.Paletted:
		return paletteReader(p)
	case *image.RGBA:
		return fourByteReader(p, p.Pix, p.Stride)
	case *image.NRGBA:
		return fourByteReader(p, p.Pix, p.Stride)
	default:
		return func(y int, levels []level) {
			for x := range levels {
				levels[x] = levelOf(p.RGBA64At(x, y))
			}
		}
	}
}

func paletteReader(p *image.Paletted) func(int, []level) {
	var palette [256]level
	for i := range palette {
		palette[i] = transparent
		if i < len(p.Palette) {
			r, g, b, a := p.Palette[i].RGBA()
			palette[i] = levelOf(color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: uint16(a)})
		}
	}
	return func(y int, levels []level) {
		for x, index := range p.Pix[y*p.Stride:][:len(levels)] {
			levels[x] = palette[index]
		}
	}
}

// fourByteReader serves RGBA and NRGBA alike: they differ only in pixels that are not opaque.
func fourByteReader(picture image.RGBA64Image, pix []byte, stride int) func(int, []level) {
	return func(y int, levels []level) {
		row := pix[y*stride:]
		for x := range levels {
			if p := row[4*x : 4*x+4]; p[3] == 0xff {
				levels[x] = level(p[0]) + level(p[1]) + level(p[2])
			} else {
				levels[x] = levelOf(picture.RGBA64At(x, y))
			}
		}
	}
}
