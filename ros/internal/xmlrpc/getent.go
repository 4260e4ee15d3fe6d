package xmlrpc

import (
	"cmp"
	"context"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// getentTimeout lets the C library wait out three dead DNS servers, and then ask its next source.
const getentTimeout = time.Minute

// getent returns what getaddrinfo says of a host, or nothing if the host is unknown or there is no getent.
func getent(host string) []netip.Addr {
	ctx, cancel := context.WithTimeout(context.Background(), getentTimeout)
	defer cancel()
	program, err := exec.LookPath("getent")
	if err != nil {
		program = "/usr/bin/getent" // a service may have no PATH
	}
	cmd := exec.CommandContext(ctx, program, "ahosts", host)
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if err != nil {
		return nil
	}
	return parseAddresses(string(output))
}

// parseAddresses reads the first word of each line. IPv4 comes first, since ROS nodes listen on nothing else by default.
func parseAddresses(output string) (addresses []netip.Addr) {
	for line := range strings.Lines(output) {
		word, _, _ := strings.Cut(line, " ")
		ip, err := netip.ParseAddr(word)
		if err == nil && !slices.Contains(addresses, ip.Unmap()) {
			addresses = append(addresses, ip.Unmap())
		}
	}
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return cmp.Compare(a.BitLen(), b.BitLen()) })
	return addresses
}
