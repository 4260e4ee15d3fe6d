package soak_test

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"

	"gridstar/ros/msg"
	"gridstar/test/realros"
)

//go:embed testdata/peer.py
var peerScript string

// peer is a rospy node in a process of its own, which publishes what the test gives it.
type peer struct {
	name   string
	topics []string
	judge  *judge

	// mutex is held to send, and so stops the peer's stream for a barrier.
	mutex   sync.Mutex
	process *realros.Process // nil while it is dead
	goals   []string         // the stamps of the action goals that this process has sent
}

// start connects a new process, and runs first before the peer's stream goes on.
func (p *peer) start(core *realros.Core, first func()) {
	process := core.Converse("/usr/bin/python3", append([]string{"-c", peerScript, p.name}, p.topics...)...)
	process.Await("ready\n")
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.process = process
	first()
}

// kill sends SIGKILL, after half of a message on the peer's first topic if one is given.
func (p *peer) kill(half msg.Message) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if half != nil {
		p.say("half", p.topics[0], half)
		p.process.Await("half sent")
	}
	p.process.Kill()
	p.process, p.goals = nil, nil
}

func (p *peer) send(topic string, m msg.Message) {
	p.judge.locked(func() { p.judge.sent(m) })
	if goal, ok := m.(*msg.PoseStamped); ok && topic == action {
		p.goals = append(p.goals, stampText(goal.Header.Stamp))
	}
	p.say("whole", topic, m)
}

func (p *peer) say(share, topic string, m msg.Message) {
	p.process.Say(share + " " + topic + " " + base64.StdEncoding.EncodeToString(m.Encode(nil)))
}

// endings returns the final state of each of an action client's goals that has ended, by stamp.
// A goal must get one result, and actionlib must end it once, in the same state.
func (p *peer) endings() (map[string]string, error) {
	heard := map[string]map[string]string{"result": {}, "done": {}}
	for line := range strings.Lines(p.process.Output()) {
		words := strings.Fields(line)
		if !strings.HasSuffix(line, "\n") || len(words) != 3 || heard[words[0]] == nil {
			continue
		}
		states, goal := heard[words[0]], words[1]
		if states[goal] != "" {
			return nil, fmt.Errorf("%s's goal %s ended twice: %s, and %s", p.name, goal, states[goal], words[2])
		}
		states[goal] = words[2]
	}
	for goal, state := range heard["done"] {
		switch result := heard["result"][goal]; {
		case state != "LOST" && result == "":
			delete(heard["done"], goal)
		case state != result:
			return nil, fmt.Errorf("%s's goal %s ended as %s, and its result is %q", p.name, goal, state, result)
		}
	}
	return heard["done"], nil
}

// whileAlive wraps a step of the peer's stream.
func (p *peer) whileAlive(work func()) func() {
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.process != nil {
			work()
		}
	}
}
