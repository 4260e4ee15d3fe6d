package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on stderr, if that is a terminal. One that cannot be drawn is no reason to stop.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(total int) progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return progress{}
	}
	return progress{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription("planning"),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

func (p progress) show(done int) {
	if p.bar != nil {
		_ = p.bar.Set(done)
	}
}

func (p progress) hide() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
