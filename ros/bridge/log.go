package bridge

import (
	"log/slog"
	"time"
)

const (
	repeatInterval = 30 * time.Second
	maxRemembered  = 256
)

// Log is a line for the node's log.
type Log struct {
	Level slog.Level
	Text  string
}

// journal collects log lines until the next step.
type journal struct {
	lines    []Log
	lastSaid map[string]time.Time
}

func (j *journal) add(level slog.Level, text string) { j.lines = append(j.lines, Log{level, text}) }

// throttled adds a line unless it was added lately: a faulty publisher repeats its fault in every message.
func (j *journal) throttled(now time.Time, level slog.Level, text string) {
	if last, said := j.lastSaid[text]; said && now.Sub(last).Abs() < repeatInterval {
		return
	}
	if j.lastSaid == nil || len(j.lastSaid) >= maxRemembered {
		j.lastSaid = map[string]time.Time{}
	}
	j.lastSaid[text] = now
	j.add(level, text)
}

func (j *journal) drain() []Log {
	lines := j.lines
	j.lines = nil
	return lines
}
