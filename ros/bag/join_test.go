package bag

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func join(t *testing.T, files ...[]byte) (*Reader, error) {
	t.Helper()
	bags := map[string]*Reader{}
	for i, data := range files {
		bags[fmt.Sprintf("run_%d.bag", i)] = open(t, data)
	}
	return Join(bags)
}

func TestJoinedBagsMergeByTimeWithinAnyBudget(t *testing.T) {
	chunks := randomChunks(1, 24, 15)
	var files [][]byte
	for i, compression := range []Compression{Plain, LZ4, Plain} {
		// Each part starts earlier than the next, so equal times keep the order of chunks.
		chunks[8*i][0].Time = time.Unix(0, int64(i+1))
		files = append(files, build(t, compression, chunks[8*i:8*i+8]...))
	}
	want := slices.Concat(chunks...)
	slices.SortStableFunc(want, byTime)
	joined, err := join(t, unindexed(files[2]), files[0], build(t, Plain), files[1])
	check(t, err)
	for _, budget := range []int{0, 500, readAhead} {
		var got []Message
		for m := joined.newMerger(everything, budget); len(m.queue) > 0; {
			message, err := m.next()
			check(t, err)
			got = append(got, message)
		}
		if !same(got, want) {
			t.Errorf("with a budget of %d, the messages differ", budget)
		}
	}
	topics, losses := joined.Topics(), joined.Losses()
	if len(topics) != 3 || topics[0].Messages+topics[1].Messages+topics[2].Messages != len(want) {
		t.Errorf("got the topics %v", topics)
	}
	if start, end := joined.Span(); !start.Equal(want[0].Time) || !end.Equal(want[len(want)-1].Time) {
		t.Errorf("got the span %v to %v", start, end)
	}
	if len(losses) != 1 || !strings.HasPrefix(losses[0], "run_0.bag: the bag has no index") {
		t.Errorf("got the losses %q", losses)
	}
	if _, err := join(t, files[0], files[1], unindexed(files[0])); err == nil || !strings.Contains(err.Error(), "run_0.bag and run_2.bag hold the same") {
		t.Errorf("a copy gives %v", err)
	}
}

func TestJoinDropsOnlyTheRecordersCopiesOfLatchedMessages(t *testing.T) {
	goal, anonymous, other, pose := connection("/goal", "/rviz"), connection("/goal", ""), connection("/goal", "/other"), connection("/pose", "")
	at := func(seconds int64, c *Connection, data string) Message {
		return Message{c, time.Unix(seconds, 0), []byte(data)}
	}
	joined, err := join(t,
		build(t, Plain, []Message{at(1, goal, "a"), at(2, pose, "p")}),
		// A message that was queued during the split is earlier than the copy.
		build(t, LZ4, []Message{at(4, goal, "a"), at(3, goal, "b"), at(4, pose, "p")}),
		build(t, Plain, []Message{at(5, anonymous, "b"), at(6, goal, "b")}),
		build(t, Plain, []Message{at(7, other, "b")}),
	)
	check(t, err)
	var got []string
	for m, err := range joined.Messages(everything) {
		check(t, err)
		got = append(got, fmt.Sprintf("%d%s", m.Time.Unix(), m.Data))
	}
	if want := []string{"1a", "2p", "3b", "4p", "6b", "7b"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
