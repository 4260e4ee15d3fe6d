package node

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"gridstar/ros/bridge"
)

func frame(input bridge.Input, text string) bridge.Frame {
	return bridge.Frame{Input: input, Data: []byte(text)}
}

func texts(frames []bridge.Frame) []string {
	var all []string
	for _, f := range frames {
		all = append(all, string(f.Data))
	}
	return all
}

func TestInboxKeepsOrderAndOnlyTheNewestMap(t *testing.T) {
	in := newInbox()
	in.put(frame(bridge.InputMap, "old map"))
	in.put(frame(bridge.InputGoal, "first goal"))
	in.put(frame(bridge.InputTF, "tf"))
	in.put(frame(bridge.InputMap, "new map"))
	in.put(frame(bridge.InputCancel, "cancel"))
	in.put(frame(bridge.InputGoal, "second goal"))
	if got := texts(in.take(isStream)); !slices.Equal(got, []string{"tf"}) {
		t.Errorf("the streams are %q", got)
	}
	if got := texts(in.take(anyInput)); !slices.Equal(got, []string{"first goal", "new map", "cancel", "second goal"}) {
		t.Errorf("the rest is %q", got)
	}
}

func TestFloodOfTransformsLosesOnlyItsOldest(t *testing.T) {
	in := newInbox()
	in.put(frame(bridge.InputGoal, "goal"))
	const padded, count = "%01000d", 3000
	for i := range count {
		in.put(frame(bridge.InputTF, fmt.Sprintf(padded, i)))
	}
	got := texts(in.take(anyInput))
	kept := inputBudget / (1000 + frameOverhead)
	if len(got) != 1+kept || got[0] != "goal" || got[1] != fmt.Sprintf(padded, count-kept) {
		t.Errorf("got %d frames, want the goal and the newest %d transforms", len(got), kept)
	}
}

func TestFloodOfGoalsKeepsTheCancelAndTheNewestGoal(t *testing.T) {
	in := newInbox()
	in.put(frame(bridge.InputCancel, "first cancel"))
	const padded, count = "%01000d", 3000
	for i := range count {
		in.put(frame(bridge.InputGoal, fmt.Sprintf(padded, i)))
	}
	in.put(frame(bridge.InputCancel, "last cancel"))
	got := texts(in.take(anyInput))
	kept := inputBudget / (1000 + frameOverhead)
	if len(got) != kept+2 || got[0] != "first cancel" || got[kept] != fmt.Sprintf(padded, count-1) || got[kept+1] != "last cancel" {
		t.Errorf("got %d frames, want the newest %d goals between the cancels", len(got), kept)
	}
}

func TestFloodOfStaticTransformsWaitsAndLosesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newInbox()
		half := bridge.Frame{Input: bridge.InputStaticTF, Data: make([]byte, inputBudget/2-frameOverhead)}
		go func() {
			for range 9 {
				in.put(half)
			}
		}()
		for range 3 {
			synctest.Wait()
			if got := len(in.take(anyInput)); got != 2 {
				t.Errorf("got %d frames, want the 2 that fit", got)
			}
		}
		synctest.Wait()
		in.close() // synctest fails if the sender stays blocked
	})
}

func anyInput(bridge.Input) bool { return true }

func TestCancelTakesAlongTheGoalsThatWereLeftWaiting(t *testing.T) {
	in, noGoals := newInbox(), func(input bridge.Input) bool { return !input.IsGoal() }
	in.put(frame(bridge.InputActionGoal, "goal"))
	in.put(frame(bridge.InputTF, "tf"))
	if got := texts(in.take(noGoals)); !slices.Equal(got, []string{"tf"}) || !in.hasGoal() {
		t.Errorf("got %q", got)
	}
	in.put(frame(bridge.InputCancel, "cancel"))
	if got := texts(in.take(noGoals)); !slices.Equal(got, []string{"goal", "cancel"}) || in.hasGoal() {
		t.Errorf("got %q", got)
	}
}

func TestInboxKeepsAMapThatAPatchFollows(t *testing.T) {
	in := newInbox()
	in.put(frame(bridge.InputMap, "first"))
	in.put(frame(bridge.InputMapUpdate, "patch"))
	in.put(frame(bridge.InputMap, "second"))
	in.put(frame(bridge.InputMap, "third"))
	if got := texts(in.take(anyInput)); !slices.Equal(got, []string{"first", "patch", "third"}) {
		t.Errorf("got %q", got)
	}
}
