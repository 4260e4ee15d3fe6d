package ros

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"time"

	"gridstar/ros/internal/tcpros"
	"gridstar/ros/msg"
	"gridstar/ros/param"
)

// The byte before a service's reply.
const (
	replyFailed = 0
	replyOK     = 1
)

// replyTimeout is how long a service's client has to take its reply.
const replyTimeout = time.Minute

// ErrServiceFailed marks a call that the provider answered with an error text.
var ErrServiceFailed = errors.New("the provider reported a failure")

// ServiceProviderConf describes a service.
type ServiceProviderConf[Req, Res any] struct {
	Node *Node
	Name string
	Type msg.ServiceType
	// Callback answers one request, or gives an error whose text goes to the client. Calls from
	// different clients run concurrently. The context ends when the client hangs up, the provider
	// closes or the node is done.
	Callback func(context.Context, *Req) (*Res, error)
}

// ServiceProvider answers calls to one service.
type ServiceProvider struct {
	node   *Node
	name   string
	kind   msg.ServiceType
	answer func(context.Context, []byte) (msg.Message, error)
	ctx    context.Context
	cancel context.CancelFunc
}

// NewServiceProvider advertises a service. If the master is away, it is told when it returns.
func NewServiceProvider[Req, Res any, PReq Message[Req], PRes Message[Res]](conf ServiceProviderConf[Req, Res]) (*ServiceProvider, error) {
	n := conf.Node
	name, err := n.names.resolveChecked(conf.Name)
	if err != nil {
		return nil, err
	}
	p := &ServiceProvider{node: n, name: name, kind: conf.Type}
	p.answer = func(ctx context.Context, data []byte) (msg.Message, error) {
		request := new(Req)
		if err := PReq(request).Decode(data); err != nil {
			return nil, err
		}
		response, err := conf.Callback(ctx, request)
		if response == nil {
			response = new(Res)
		}
		return PRes(response), err
	}
	p.ctx, p.cancel = context.WithCancel(n.ctx)
	if err := add(n, n.services, name, p, nil); err != nil {
		p.cancel()
		return nil, err
	}
	return p, nil
}

// Close withdraws the service and cancels the calls in progress.
func (p *ServiceProvider) Close() {
	p.cancel()
	remove(p.node, p.node.services, p.name, p)
}

func (p *ServiceProvider) serve(conn net.Conn, client tcpros.Header) {
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	defer closeWhenDone(p.ctx, conn)()
	header := tcpros.Header{
		"callerid": p.node.Name(), "md5sum": p.kind.MD5, "type": p.kind.Name,
		"request_type": p.kind.Name + "Request", "response_type": p.kind.Name + "Response",
	}
	if header.Write(conn) != nil || client.Flag("probe") {
		return
	}
	// Reading ahead of the callback is what notices a client that hangs up.
	requests := make(chan []byte)
	var readErr error
	p.node.tasks.Go(func() {
		defer close(requests)
		readErr = readRequests(ctx, conn, requests)
		cancel()
	})
	for request := range requests {
		response, err := p.answer(ctx, request)
		if writeReply(conn, response, err) != nil || !client.Flag("persistent") {
			return
		}
	}
	if errors.Is(readErr, tcpros.ErrTooLong) {
		_ = writeReply(conn, nil, readErr)
	}
}

func readRequests(ctx context.Context, conn net.Conn, requests chan<- []byte) error {
	for {
		request, err := tcpros.ReadFrame(conn, MaxRequestSize)
		if err != nil {
			return err
		}
		select {
		case requests <- request:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func writeReply(conn net.Conn, response msg.Message, failure error) error {
	var reply []byte
	if failure == nil {
		reply = tcpros.AppendFrame([]byte{replyOK}, response.Encode)
	} else {
		reply = tcpros.AppendFrame([]byte{replyFailed}, func(buf []byte) []byte { return append(buf, failure.Error()...) })
	}
	_ = conn.SetWriteDeadline(time.Now().Add(replyTimeout))
	_, err := conn.Write(reply)
	return err
}

// CallService sends one request and decodes the reply into response. It waits for as long as ctx
// allows, but fails at once if nobody provides the service.
func (n *Node) CallService(ctx context.Context, name string, kind msg.ServiceType, request, response msg.Message) error {
	service, err := n.names.resolveChecked(name)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	data, err := n.exchange(ctx, service, kind, request)
	if err == nil {
		err = response.Decode(data)
	} else if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("service %s: %w", service, err)
	}
	return nil
}

func (n *Node) exchange(ctx context.Context, service string, kind msg.ServiceType, request msg.Message) ([]byte, error) {
	found, err := n.callMaster(ctx, "lookupService", param.String(service))
	if err != nil {
		return nil, err
	}
	uri, _ := found.(param.String)
	address, err := url.Parse(string(uri))
	if err != nil {
		return nil, err
	}
	conn, _, err := dial(ctx, address.Host, tcpros.Header{"callerid": n.Name(), "service": service, "md5sum": kind.MD5, "type": kind.Name})
	if err != nil {
		return nil, err
	}
	if _, err := conn.Write(tcpros.AppendFrame(nil, request.Encode)); err != nil {
		return nil, err
	}
	var status [1]byte
	if _, err := io.ReadFull(conn, status[:]); err != nil {
		return nil, err
	}
	data, err := tcpros.ReadFrame(conn, MaxMessageSize)
	if err == nil && status[0] == replyFailed {
		err = fmt.Errorf("%w: %s", ErrServiceFailed, data)
	}
	return data, err
}
