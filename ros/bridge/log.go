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
	if j.isNews(now, text) {
		j.add(level, text)
	}
}

// isNews reports whether a subject may be logged, and if so notes that it has been.
func (j *journal) isNews(now time.Time, subject string) bool {
	if last, said := j.lastSaid[subject]; said && now.Sub(last).Abs() < repeatInterval {
		return false
	}
	if j.lastSaid == nil || len(j.lastSaid) >= maxRemembered {
		j.lastSaid = map[string]time.Time{}
	}
	j.lastSaid[subject] = now
	return true
}

func (j *journal) drain() []Log {
	lines := j.lines
	j.lines = nil
	return lines
}
