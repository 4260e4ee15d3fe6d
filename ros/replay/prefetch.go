package replay

import (
	"iter"

	"gridstar/ros/bag"
)

// A batch ends at either of these, and at most three are in memory.
const (
	batchMessages = 512
	batchBytes    = 1 << 20
)

// prefetched yields the same messages, but reads and expands them on another core.
func prefetched(messages iter.Seq2[bag.Message, error]) iter.Seq2[bag.Message, error] {
	return func(yield func(bag.Message, error) bool) {
		batches, stop := make(chan []bag.Message, 1), make(chan struct{})
		var err error // set before batches is closed
		go func() {
			defer close(batches)
			err = sendBatches(messages, batches, stop)
		}()
		defer func() {
			close(stop)
			for len(<-batches) > 0 { // the bag's file must outlast its reader
				continue
			}
		}()
		for batch := range batches {
			for _, m := range batch {
				if !yield(m, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(bag.Message{}, err)
		}
	}
}

// sendBatches sends all messages before the first error, unless it is stopped. No batch is empty.
func sendBatches(messages iter.Seq2[bag.Message, error], batches chan<- []bag.Message, stop <-chan struct{}) error {
	var batch []bag.Message
	defer func() {
		if len(batch) > 0 {
			batches <- batch
		}
	}()
	bytes := 0
	for m, err := range messages {
		if err != nil {
			return err
		}
		if batch, bytes = append(batch, m), bytes+len(m.Data); len(batch) == batchMessages || bytes >= batchBytes {
			select {
			case <-stop:
				return nil
			default:
				batches <- batch
				batch, bytes = make([]bag.Message, 0, batchMessages), 0
			}
		}
	}
	return nil
}
