package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// stream prints answers as they come, in few writes and whole lines, above a progress bar.
type stream struct {
	out     *os.File
	pending []byte
	bar     *progressbar.ProgressBar // nil unless stderr is a terminal
	shared  bool                     // out is a terminal too
}

func newStream(out *os.File, answers int, header string) *stream {
	s := &stream{out: out, pending: []byte(header), shared: term.IsTerminal(int(out.Fd()))}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		s.bar = progressbar.NewOptions(answers,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription("planning"),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
	return s
}

// add prints one answer, or holds it back if the next is ready to go with it.
func (s *stream) add(text []byte, nextIsReady bool) (err error) {
	s.pending = append(s.pending, text...)
	if !nextIsReady || len(s.pending) >= 1<<16 {
		err = s.flush()
	}
	if s.bar != nil {
		_ = s.bar.Add(1) // a bar that cannot be drawn is no reason to stop
	}
	return err
}

func (s *stream) finish(footer string) error {
	s.pending = append(s.pending, footer...)
	return s.flush()
}

func (s *stream) flush() error {
	if s.shared {
		s.hideProgress()
	}
	_, err := s.out.Write(s.pending)
	s.pending = s.pending[:0]
	return err
}

func (s *stream) hideProgress() {
	if s.bar != nil {
		_ = s.bar.Clear()
	}
}
