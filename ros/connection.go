package ros

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"gridstar/ros/internal/tcpros"
	"gridstar/ros/internal/xmlrpc"
)

const protocolName = "TCPROS"

// errRejected marks a peer that answered but will not talk, usually over the message type.
var errRejected = errors.New("connection rejected")

// accept serves the TCPROS port until it is closed. Go sets TCP_NODELAY on every connection.
func (n *Node) accept() {
	slots := make(chan struct{}, MaxConnections)
	for {
		conn, err := n.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, most likely
			time.Sleep(firstRedial)
			continue
		}
		select {
		case slots <- struct{}{}:
			n.tasks.Go(func() {
				defer conn.Close()
				defer func() { <-slots }()
				n.serve(conn)
			})
		default:
			_ = conn.SetDeadline(time.Now().Add(firstRedial))
			reject(conn, fmt.Errorf("%s is at its limit of %d connections", n.Name(), MaxConnections))
			_ = conn.Close()
		}
	}
}

func (n *Node) serve(conn net.Conn) {
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout))
	release := closeWhenDone(n.ctx, conn)
	header, err := tcpros.ReadHeader(conn)
	release()
	if err == nil {
		err = n.route(conn, header)
	}
	if err != nil {
		reject(conn, err)
	}
}

// route hands a connection to its topic or service, or says why not.
func (n *Node) route(conn net.Conn, header tcpros.Header) error {
	check := func(name, typeName, md5 string) error {
		if !header.Accepts(md5) {
			return fmt.Errorf("%s is %s (md5 %s), not %s (md5 %s)", name, typeName, md5, header["type"], header["md5sum"])
		}
		return conn.SetDeadline(time.Time{})
	}
	if w := find(n, n.publishers, header["topic"]); w != nil {
		err := check(w.topic, w.kind.Name, w.kind.MD5)
		if err == nil {
			w.serve(conn, header["callerid"])
		}
		return err
	}
	if p := find(n, n.services, header["service"]); p != nil {
		err := check(p.name, p.kind.Name, p.kind.MD5)
		if err == nil {
			p.serve(conn, header)
		}
		return err
	}
	return fmt.Errorf("%s does not offer %s", n.Name(), header["topic"]+header["service"])
}

func reject(conn net.Conn, reason error) {
	_ = tcpros.Header{"error": reason.Error()}.Write(conn)
}

// dial connects and exchanges headers. The connection closes when ctx ends, so ctx must end.
func dial(ctx context.Context, address string, request tcpros.Header) (net.Conn, tcpros.Header, error) {
	conn, err := xmlrpc.Dial(ctx, address, handshakeTimeout)
	if err != nil {
		return nil, nil, err
	}
	closeWhenDone(ctx, conn)
	_ = conn.SetDeadline(time.Now().Add(handshakeTimeout))
	if err := request.Write(conn); err != nil {
		return nil, nil, err
	}
	reply, err := tcpros.ReadHeader(conn)
	if err != nil {
		return nil, nil, err
	}
	if reason, ok := reply["error"]; ok {
		return nil, nil, fmt.Errorf("%w: %.500s", errRejected, reason)
	}
	if !reply.Accepts(request["md5sum"]) {
		return nil, nil, fmt.Errorf("%w: the peer has %.100s, not %s", errRejected, reply["type"], request["type"])
	}
	return conn, reply, conn.SetDeadline(time.Time{})
}

func closeWhenDone(ctx context.Context, conn net.Conn) (release func() bool) {
	return context.AfterFunc(ctx, func() { _ = conn.Close() })
}
