package xmlrpc

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"gridstar/ros/param"
)

// MaxConnections is how many clients a server holds at once. Further ones are closed on arrival.
const MaxConnections = 256

const (
	maxHTTPHeader  = 16 << 10
	requestTimeout = 30 * time.Second
	closeTimeout   = 500 * time.Millisecond

	codeSuccess param.Int = 1
	codeError   param.Int = -1
)

// Args are a call's arguments. In ROS these are some strings, the first being the caller's name,
// and then at most one value.
type Args struct {
	Strings []string
	Value   param.Value // nil if absent
}

// Method is one procedure of a server. Run may be called concurrently.
type Method struct {
	Strings int // how many string arguments come first
	Run     func(Args) (param.Value, error)
}

// Constant is a method that takes the caller's name and always gives the same answer.
func Constant(v param.Value) Method {
	return Method{Strings: 1, Run: func(Args) (param.Value, error) { return v, nil }}
}

// Server answers calls, system.multicall included.
type Server struct {
	methods     map[string]Method
	http        http.Server
	connections atomic.Int32
	stopped     chan struct{}
}

// Serve answers on the listener, which it takes over, until Close.
func Serve(listener net.Listener, methods map[string]Method) *Server {
	s := &Server{methods: methods, stopped: make(chan struct{})}
	s.http = http.Server{
		Handler:        http.HandlerFunc(s.answer),
		ConnState:      s.count,
		ReadTimeout:    requestTimeout,
		WriteTimeout:   requestTimeout,
		MaxHeaderBytes: maxHTTPHeader,
	}
	go func() {
		defer close(s.stopped)
		_ = s.http.Serve(listener) // ends with ErrServerClosed
	}()
	return s
}

// Close lets replies in progress go out, among them the one to a shutdown call, and stops.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	<-s.stopped
}

func (s *Server) count(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		s.connections.Add(-1)
	} else if state == http.StateNew && s.connections.Add(1) > MaxConnections {
		_ = conn.Close()
	}
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	call, err := decode(r.Body, r.ContentLength)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var body []byte
	if call.method == "system.multicall" && len(call.values) == 1 {
		body = encodeResponse(s.runAll(call.values[0]))
	} else {
		body = encodeResponse(s.run(call.method, call.values))
	}
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(len(body))) // roscpp cannot read chunks
	_, _ = w.Write(body)
}

func (s *Server) runAll(batch param.Value) param.List {
	calls, _ := batch.(param.List)
	replies := make(param.List, len(calls))
	for i, item := range calls {
		call, _ := item.(param.Dict)
		name, _ := call["methodName"].(param.String)
		values, _ := call["params"].(param.List)
		replies[i] = param.List{s.run(string(name), values)}
	}
	return replies
}

func (s *Server) run(name string, values param.List) param.List {
	result, err := s.dispatch(name, values)
	if err != nil {
		return param.List{codeError, param.String(err.Error()), param.Int(0)}
	}
	return param.List{codeSuccess, param.String(""), result}
}

func (s *Server) dispatch(name string, values param.List) (param.Value, error) {
	method, ok := s.methods[name]
	if !ok {
		return nil, fmt.Errorf("no method %.40q", name)
	}
	args := Args{Strings: Texts(values[:min(method.Strings, len(values))])}
	if len(args.Strings) < method.Strings {
		return nil, fmt.Errorf("%s takes %d strings first", name, method.Strings)
	}
	if len(values) > method.Strings {
		args.Value = values[method.Strings]
	}
	return method.Run(args)
}
