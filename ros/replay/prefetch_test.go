package replay

import (
	"errors"
	"testing"
	"time"

	"gridstar/ros/bag"
)

func TestPrefetchKeepsOrderAndErrorsAndStopsWithItsReader(t *testing.T) {
	damaged, reading := errors.New("damaged"), false
	source := func(yield func(bag.Message, error) bool) {
		reading = true
		defer func() { reading = false }()
		for i := range 5000 {
			if !yield(bag.Message{Time: time.Unix(int64(i), 0)}, nil) {
				return
			}
		}
		yield(bag.Message{}, damaged)
	}
	for _, wanted := range []int64{1, 700, 5001} {
		count, last := int64(0), error(nil)
		for m, err := range prefetched(source) {
			if last = err; err == nil && m.Time.Unix() != count {
				t.Fatalf("message %d is at %v", count, m.Time)
			}
			if count++; count == wanted {
				break
			}
		}
		if count != wanted || errors.Is(last, damaged) != (wanted == 5001) || reading {
			t.Errorf("got %d of %d, with error %v; reading is %v", count, wanted, last, reading)
		}
	}
}
