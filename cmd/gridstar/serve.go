package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/config"
	"gridstar/planner"
)

type serveCommand struct {
	Host   config.Host `enum:",nav2,move_base" default:"" placeholder:"NAME" help:"Plan as the plugin of nav2 or move_base."`
	Memory *int        `placeholder:"FD" help:"An inherited file descriptor of shared memory, which holds the map's cells."`
}

// Run answers the frames on stdin, until that ends.
func (c *serveCommand) Run(ctx context.Context) error {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return errors.New("serve speaks a binary protocol to the program that starts it; to plan by hand, use plan")
	}
	// Go then polls the input, and the thread that reads a request answers it. The output may be the same socket.
	if err := unix.SetNonblock(unix.Stdin, true); err != nil {
		return failure{err}
	}
	in, out := os.NewFile(uintptr(unix.Stdin), "stdin"), os.NewFile(uintptr(unix.Stdout), "stdout")
	s := &session{host: c.Host, out: out}
	memory := -1
	if c.Memory != nil {
		memory = *c.Memory
		s.memory.file = os.NewFile(uintptr(memory), "shared memory")
	}
	closeInherited(memory)
	if err := s.serve(ctx, in); err != nil {
		return failure{err}
	}
	return nil
}

// closeInherited closes the files that the parent has leaked, so that its sockets end when it closes them.
// Go's own files are closed on exec, which an inherited one cannot be.
func closeInherited(except int) {
	entries, _ := os.ReadDir("/dev/fd") // without the list they stay open
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags == 0 && fd > unix.Stderr && fd != except {
			_ = unix.Close(fd)
		}
	}
}

// request is a frame that waits for its answer.
type request struct {
	ctx    context.Context // ends on a cancel that follows it
	fields protocol.Fields
	err    error // if it is malformed
}

// idleTime is how long a plugin's session waits for a request before it builds tables.
const idleTime = 100 * time.Millisecond

// serve greets the parent, and answers its requests in order. The end of the input abandons those that are left.
func (s *session) serve(ctx context.Context, in io.Reader) error {
	const mostWaiting = 16
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	requests := make(chan request, mostWaiting)
	go func() { stop(receive(ctx, in, requests)) }()

	err := s.send(s.reply(statusOK).Text("protocol", protocol.Version).Text("version", version()))
	for err == nil && ctx.Err() == nil {
		stopTables := s.buildTablesWhenIdle(ctx)
		select {
		case r := <-requests:
			stopTables()
			err = s.answer(r)
		case <-ctx.Done():
			stopTables()
		}
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, io.EOF):
		return nil
	case cause != nil && err == nil:
		return errors.Join(cause, s.refuse(cause))
	}
	return err
}

// receive queues requests until reading fails, and acts on cancels at once.
func receive(ctx context.Context, in io.Reader, requests chan<- request) error {
	frames := bufio.NewReader(in)
	for {
		if err := receiveUntilCancel(ctx, frames, requests); err != nil {
			return err
		}
	}
}

func receiveUntilCancel(ctx context.Context, frames io.Reader, requests chan<- request) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for {
		body, err := protocol.Read(frames)
		if err != nil {
			return fmt.Errorf("reading a frame: %w", err)
		}
		r := request{ctx: ctx}
		r.fields, r.err = protocol.Parse(body)
		if r.fields.Text("call") == "cancel" {
			return nil
		}
		select {
		case requests <- r:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// buildTablesWhenIdle has a plugin's tables built between its requests.
// The session must not be used until stop has returned.
func (s *session) buildTablesWhenIdle(ctx context.Context) (stop func()) {
	if s.host == "" || s.planner == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	timer := time.AfterFunc(max(idleTime, time.Until(s.restEnd)), func() {
		defer close(done)
		began := time.Now()
		if s.planner.Prepare(ctx) == nil { // an interrupted one goes on next time
			s.restEnd = planner.NextPrepare(s.restEnd, began, time.Now())
		}
	})
	return func() {
		cancel()
		if !timer.Stop() {
			<-done
		}
	}
}
