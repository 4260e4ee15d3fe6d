package soak_test

import (
	_ "embed"
	"encoding/base64"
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
	p.process = nil
}

func (p *peer) send(topic string, m msg.Message) {
	p.judge.locked(func() { p.judge.sent(m) })
	p.say("whole", topic, m)
}

func (p *peer) say(share, topic string, m msg.Message) {
	p.process.Say(share + " " + topic + " " + base64.StdEncoding.EncodeToString(m.Encode(nil)))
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
