package main

import (
	"os"

	"golang.org/x/term"
)

// stream prints answers as they come, in few writes and whole lines, above a progress bar.
type stream struct {
	out      *os.File
	pending  []byte
	progress progress
	done     int
	shared   bool // out is a terminal too
}

func newStream(out *os.File, answers int, header string) *stream {
	return &stream{out: out, pending: []byte(header), progress: newProgress(answers), shared: term.IsTerminal(int(out.Fd()))}
}

// add prints one answer, or holds it back if the next is ready to go with it.
func (s *stream) add(text []byte, nextIsReady bool) (err error) {
	s.pending = append(s.pending, text...)
	if !nextIsReady || len(s.pending) >= 1<<16 {
		err = s.flush()
	}
	s.done++
	s.progress.show(s.done)
	return err
}

func (s *stream) finish(footer string) error {
	s.pending = append(s.pending, footer...)
	return s.flush()
}

func (s *stream) flush() error {
	if s.shared {
		s.progress.hide()
	}
	_, err := s.out.Write(s.pending)
	s.pending = s.pending[:0]
	return err
}
