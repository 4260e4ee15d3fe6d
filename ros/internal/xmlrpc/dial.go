package xmlrpc

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"strings"
	"time"
)

var systemHosts = newHostCache(getent)

// Dial opens a TCP connection to a master or a peer. It resolves the host as roscpp does, by the system's name
// service switch, which Go's own resolver lacks without cgo. That resolver is asked only if the system has no answer.
func Dial(ctx context.Context, address string, timeout time.Duration) (net.Conn, error) {
	return systemHosts.dial(ctx, address, timeout)
}

func (c *hostCache) dial(ctx context.Context, address string, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	host, port, err := net.SplitHostPort(address)
	if err != nil || !needsLookup(host) {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	addresses, err := c.lookup(ctx, host)
	if err != nil {
		return nil, err
	}
	if len(addresses) == 0 {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	var firstErr error
	deadline, _ := ctx.Deadline()
	for i, ip := range addresses {
		share := time.Until(deadline) / time.Duration(len(addresses)-i) // a silent address leaves time for the rest
		conn, err := (&net.Dialer{Timeout: share}).DialContext(ctx, "tcp", net.JoinHostPort(ip.String(), port))
		if err == nil {
			return conn, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	c.markUnreachable(host)
	return nil, firstErr
}

// needsLookup reports whether to ask the system. A leading dash is in no host's name, and getent would read an option.
func needsLookup(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && host != "" && host != "localhost" && !strings.HasPrefix(host, "-")
}
