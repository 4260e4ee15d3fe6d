package costmap

import (
	"math"
	"testing"
)

func TestGradedCostStepsWhereTheExponentialDoes(t *testing.T) {
	for cost := uint8(1); cost <= MaxGraded; cost++ {
		decay := math.Log(float64(MaxGraded) / float64(cost))
		if at, past := gradedCost(decay), gradedCost(decay+1e-8); at != cost || past != cost-1 {
			t.Errorf("a decay of %v costs %d, and a little more %d; want %d and %d", decay, at, past, cost, cost-1)
		}
	}
	if cost := gradedCost(math.Inf(1)); cost != Free {
		t.Errorf("an infinite decay costs %d", cost)
	}
}
