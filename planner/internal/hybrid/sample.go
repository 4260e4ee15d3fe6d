package hybrid

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// AppendPoses appends a path's poses, each with the body's heading. They are evenly spaced, at most spacing
// apart, between one cusp or turn on the spot and the next. With a spacing of 0 they are the very
// poses that the search checked.
//
// A turn on the spot is implied by the next pose's heading, the short way round. A longer one gets poses of its own.
func (p Path) AppendPoses(poses []costmap.Pose, spacing float64) []costmap.Pose {
	at := p.Start
	for rest := p.Pieces; len(rest) > 0; {
		leg, length, turn := firstLeg(rest, spacing == 0)
		rest = rest[len(leg):]
		if length == 0 {
			const longestImplied = 3.0
			for ; math.Abs(turn) > longestImplied; turn -= math.Copysign(math.Pi/2, turn) {
				at.Yaw += math.Copysign(math.Pi/2, turn)
				poses = append(poses, at)
			}
			at.Yaw += turn
			continue
		}
		count := chords(leg[0])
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

// firstLeg returns the leading pieces that go one way, or that turn on the spot, with their length and turn.
func firstLeg(pieces []curves.Piece, singly bool) (leg []curves.Piece, length, turn float64) {
	for i, piece := range pieces {
		same := piece.Length*pieces[0].Length > 0 && !singly || piece.Length == 0 && pieces[0].Length == 0
		if i > 0 && !same {
			return pieces[:i], length, turn
		}
		length, turn = length+math.Abs(piece.Length), turn+piece.Turn
	}
	return pieces, length, turn
}
