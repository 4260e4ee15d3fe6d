package mapfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
)

var errShortPGM = errors.New("the PGM ends before its last pixel; copy or save it again")

func isPGM(data []byte) bool {
	return len(data) > 1 && data[0] == 'P' && strings.IndexByte("2356", data[1]) >= 0
}

// decodePGM decodes a plain (P2) or binary (P5) PGM, or its colour form (P3, P6) as paint programs save it, scaled to 8 bits.
// It never allocates more pixels than data can hold, and the result may share data's memory.
func decodePGM(data []byte) (image.RGBA64Image, error) {
	s := pgmScanner{data: data, at: 2}
	width, height, white := s.number(), s.number(), s.number()
	if width < 0 || height < 0 || white < 1 || white > math.MaxUint16 {
		return nil, errors.New("the PGM's header needs a width, a height and a white value from 1 to 65535; save it again")
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	read := s.binaryPixels
	if data[1] == '2' || data[1] == '3' {
		read = s.plainPixels
	}
	bounds := image.Rect(0, 0, width, height)
	if data[1] == '2' || data[1] == '5' {
		pix, err := read(width*height, white)
		return &image.Gray{Pix: pix, Stride: width, Rect: bounds}, err
	}
	samples, err := read(3*width*height, white)
	pix := make([]byte, 0, len(samples)/3*4)
	for rgb := range slices.Chunk(samples, 3) {
		pix = append(pix, rgb[0], rgb[1], rgb[2], math.MaxUint8)
	}
	return &image.RGBA{Pix: pix, Stride: 4 * width, Rect: bounds}, err
}

type pgmScanner struct {
	data []byte
	at   int
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// skipComment moves to the end of the line if a comment starts here.
func (s *pgmScanner) skipComment() {
	if s.at < len(s.data) && s.data[s.at] == '#' {
		for s.at < len(s.data) && s.data[s.at] != '\n' && s.data[s.at] != '\r' {
			s.at++
		}
	}
}

// number returns the next whole number, or -1 if there is none of at most nine digits.
func (s *pgmScanner) number() int {
	for s.skipComment(); s.at < len(s.data) && isSpace(s.data[s.at]); s.skipComment() {
		s.at++
	}
	value, digits := 0, 0
	for _, c := range s.data[s.at:] {
		if isSpace(c) || c == '#' {
			break
		}
		if c < '0' || c > '9' || digits == 9 {
			return -1
		}
		value, digits = value*10+int(c-'0'), digits+1
	}
	if digits == 0 {
		return -1
	}
	s.at += digits
	return value
}

func (s *pgmScanner) plainPixels(count, white int) ([]byte, error) {
	if (len(s.data)-s.at)/2 < count {
		return nil, errShortPGM
	}
	return scalePixels(count, white, func(int) int { return s.number() })
}

func (s *pgmScanner) binaryPixels(count, white int) ([]byte, error) {
	size := count
	if white > math.MaxUint8 {
		size *= 2
	}
	s.skipComment()
	// One byte ends the header, but writers on Windows use two.
	body := s.data[s.at:]
	if len(body) == size+2 && body[0] == '\r' && body[1] == '\n' {
		body = body[1:]
	}
	if len(body) <= size {
		return nil, errShortPGM
	}
	body = body[1:]
	switch {
	case white == math.MaxUint8:
		return body[:count], nil
	case white < math.MaxUint8:
		return scalePixels(count, white, func(i int) int { return int(body[i]) })
	default:
		return scalePixels(count, white, func(i int) int { return int(binary.BigEndian.Uint16(body[2*i:])) })
	}
}

// scalePixels takes count samples in order and rounds each to a grey of 8 bits.
func scalePixels(count, white int, sample func(i int) int) ([]byte, error) {
	greys := make([]byte, white+1)
	for v := range greys {
		greys[v] = byte((v*255 + white/2) / white)
	}
	pix := make([]byte, count)
	for i := range pix {
		v := sample(i)
		if v < 0 || v > white {
			return nil, fmt.Errorf("pixel %d of the PGM is missing or not a number from 0 to %d; save it again", i+1, white)
		}
		pix[i] = greys[v]
	}
	return pix, nil
}
