// Package graph holds the rules for names and addresses that nodes and the master share.
package graph

import (
	"context"
	"net"
	"net/netip"
	"path"
	"strconv"
	"strings"
)

// Resolve makes a name global, as seen by the node with the given global name.
func Resolve(node, name string) string {
	switch {
	case strings.HasPrefix(name, "/"):
		return path.Clean(name)
	case strings.HasPrefix(name, "~"):
		return path.Join("/", node, name[1:])
	default:
		return path.Join("/", node, "..", name)
	}
}

// Within reports whether a global name is the namespace or lies below it.
func Within(name, namespace string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(namespace, "/")+"/")
}

// Overlap reports whether a change to one parameter can change the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// Listen opens a TCP port, any free one if port is 0, for peers that are told to dial host. It is
// open on loopback alone if host is loopback, and otherwise on every interface.
func Listen(ctx context.Context, host string, port int) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(bindHost(host), strconv.Itoa(port)))
}

func bindHost(host string) string {
	// Other names are not looked up: Debian maps a machine's own name to loopback, but its peers do not.
	switch name := strings.TrimSuffix(strings.ToLower(host), "."); {
	case name == "localhost", name == "localhost.localdomain", strings.HasSuffix(name, ".localhost"):
		return "127.0.0.1"
	case name == "ip6-localhost", name == "ip6-loopback":
		return "::1"
	}
	if addr, err := netip.ParseAddr(host); err == nil && addr.IsLoopback() {
		return host
	}
	return ""
}

// Port returns the port of a listener made by Listen.
func Port(listener net.Listener) int {
	return int(netip.MustParseAddrPort(listener.Addr().String()).Port())
}

// URI returns the address to advertise for a listener, with the host verbatim.
func URI(scheme, host string, listener net.Listener) string {
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(Port(listener)))
}
