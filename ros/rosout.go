package ros

import (
	"bytes"
	"context"
	"log/slog"
	"runtime"
	"strings"
	"sync"

	"gridstar/ros/msg"
)

// The levels of rosgraph_msgs/Log.
const (
	logInfo  = 2
	logWarn  = 4
	logError = 8
)

// rosoutHandler publishes each record as its message followed by key=value pairs.
type rosoutHandler struct {
	slog.Handler // writes the pairs to sink.pairs

	sink *rosoutSink
}

type rosoutSink struct {
	node      *Node
	publisher *Publisher[msg.Log]

	mu    sync.Mutex
	pairs bytes.Buffer
}

func newRosoutHandler(n *Node, publisher *Publisher[msg.Log]) slog.Handler {
	sink := &rosoutSink{node: n, publisher: publisher}
	onlyPairs := func(groups []string, a slog.Attr) slog.Attr {
		if len(groups) == 0 && (a.Key == slog.TimeKey || a.Key == slog.LevelKey || a.Key == slog.MessageKey) {
			return slog.Attr{}
		}
		return a
	}
	return rosoutHandler{slog.NewTextHandler(&sink.pairs, &slog.HandlerOptions{ReplaceAttr: onlyPairs}), sink}
}

func (h rosoutHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return rosoutHandler{h.Handler.WithAttrs(attrs), h.sink}
}

func (h rosoutHandler) WithGroup(name string) slog.Handler {
	return rosoutHandler{h.Handler.WithGroup(name), h.sink}
}

func (h rosoutHandler) Handle(ctx context.Context, record slog.Record) error {
	sink := h.sink
	sink.mu.Lock()
	defer sink.mu.Unlock()
	sink.pairs.Reset()
	if err := h.Handler.Handle(ctx, record); err != nil {
		return err
	}
	source, _ := runtime.CallersFrames([]uintptr{record.PC}).Next()
	entry := msg.Log{
		Level: logInfo, Name: sink.node.Name(), Msg: strings.TrimSpace(record.Message + " " + sink.pairs.String()),
		File: source.File, Function: source.Function, Line: uint32(source.Line),
	}
	entry.Header.Stamp = msg.TimeOf(sink.node.Now())
	if record.Level >= slog.LevelError {
		entry.Level = logError
	} else if record.Level >= slog.LevelWarn {
		entry.Level = logWarn
	}
	sink.publisher.Publish(&entry)
	return nil
}
