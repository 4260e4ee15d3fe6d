package hybrid

import (
	"math"

	"gridstar/planner/internal/curves"
)

// AppendPoses appends a car's poses, each with the body's heading. They are evenly spaced, at most spacing
// apart, between one cusp and the next. With a spacing of 0 they are the very poses that the search checked.
func (p Path) AppendPoses(poses []curves.Pose, spacing float64) []curves.Pose {
	at := p.Start
	for rest := p.Pieces; len(rest) > 0; {
		leg, length := firstLeg(rest, spacing == 0)
		rest = rest[len(leg):]
		count := leg[0].Chords()
		if spacing > 0 {
			count = int(math.Ceil(length/spacing - 1e-9))
		}
		i, begin := 0, 0.0
		for _, piece := range leg {
			size := math.Abs(piece.Length)
			for ; i < count && length*float64(i)/float64(count) < begin+size; i++ {
				poses = append(poses, piece.Share((length*float64(i)/float64(count)-begin)/size).From(at))
			}
			at, begin = piece.From(at), begin+size
		}
	}
	return append(poses, p.End)
}

// firstLeg returns the first piece or the leading pieces that go one way, with their length.
func firstLeg(pieces []curves.Piece, singly bool) (leg []curves.Piece, length float64) {
	for i, piece := range pieces {
		if i > 0 && (singly || piece.Length*pieces[0].Length < 0) {
			return pieces[:i], length
		}
		length += math.Abs(piece.Length)
	}
	return pieces, length
}
