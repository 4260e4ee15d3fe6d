package limits_test

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// listeners returns the addresses on which a process of this test takes TCP connections or UDP packets.
func listeners(t *testing.T, pid int) (addresses []netip.AddrPort) {
	t.Helper()
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	check(t, err)
	open := map[string]bool{}
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // it may have been closed since
		open[target] = true
	}
	for table, listening := range map[string]string{"tcp": "0A", "tcp6": "0A", "udp": "07", "udp6": "07"} {
		rows, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", pid, table)) // absent without IPv6
		for row := range strings.Lines(string(rows)) {
			if cells := strings.Fields(row); cells[3] == listening && open["socket:["+cells[9]+"]"] {
				addresses = append(addresses, parseAddress(t, cells[1]))
			}
		}
	}
	return addresses
}

// parseAddress reads the kernel's hexadecimal: words of 32 bits in native order, a colon and the port.
func parseAddress(t *testing.T, text string) netip.AddrPort {
	t.Helper()
	number := func(digits string) uint64 {
		n, err := strconv.ParseUint(digits, 16, 32)
		check(t, err)
		return n
	}
	words, port, _ := strings.Cut(text, ":")
	var raw []byte
	for ; words != ""; words = words[8:] {
		raw = binary.NativeEndian.AppendUint32(raw, uint32(number(words[:8])))
	}
	address, _ := netip.AddrFromSlice(raw)
	return netip.AddrPortFrom(address, uint16(number(port)))
}

func TestALoopbackAddressAndTheDefaultMasterStayOnLoopback(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "127.0.0.2", "localhost"} {
		t.Run(host, func(t *testing.T) {
			g := start(t, host)
			// The node has two ports. This process has the robot's two and the master's.
			for pid, count := range map[int]int{g.node.Process.Pid: 2, os.Getpid(): 3} {
				addresses := listeners(t, pid)
				for _, address := range addresses {
					if !address.Addr().IsLoopback() {
						t.Errorf("%v is open beyond loopback", address)
					}
				}
				if len(addresses) != count {
					t.Errorf("the ports are %v, want %d", addresses, count)
				}
			}
		})
	}
}
