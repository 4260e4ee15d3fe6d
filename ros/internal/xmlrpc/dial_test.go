package xmlrpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var loopback = []netip.Addr{netip.MustParseAddr("127.0.0.1")}

func TestGetentIsRead(t *testing.T) {
	dir := t.TempDir()
	const script = `#!/bin/sh
[ "$*" = "ahosts robot.local" ] || exit 2
printf '%s\n' 'fe80::1%2       STREAM robot.local' '127.0.0.2       STREAM ' '127.0.0.2       DGRAM  ' '::ffff:127.0.0.3 RAW' noise
`
	if err := os.WriteFile(filepath.Join(dir, "getent"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if got := fmt.Sprint(getent("robot.local"), getent("absent.local")); got != "[127.0.0.2 127.0.0.3 fe80::1%2] []" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyNamesAreLookedUp(t *testing.T) {
	for host, want := range map[string]bool{"robot.local": true, "robot": true, "-s": false, "": false, "localhost": false, "127.0.0.1": false, "fe80::1%lo": false} {
		if needsLookup(host) != want {
			t.Errorf("%q: want %v", host, want)
		}
	}
}

func TestDialTriesEachAddressAndThenGosResolver(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	known := map[string][]netip.Addr{"robot.local": {netip.MustParseAddr("127.0.0.2"), loopback[0]}}
	cache := newHostCache(func(host string) []netip.Addr { return known[host] })
	for _, host := range []string{"robot.local", "LOCALHOST"} { // Go finds the second in /etc/hosts
		conn, err := cache.dial(t.Context(), net.JoinHostPort(host, port), time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
	}
}

func TestPollsShareALookup(t *testing.T) {
	for name, c := range map[string]struct {
		addresses []netip.Addr
		refuses   bool
		want      int64
	}{"reachable": {loopback, false, 2}, "unknown": {nil, false, 24}, "refusing": {loopback, true, 24}} {
		synctest.Test(t, func(t *testing.T) {
			var lookups atomic.Int64
			cache := newHostCache(func(string) []netip.Addr { lookups.Add(1); return c.addresses })
			for range 120 {
				if got, err := cache.lookup(t.Context(), "robot.local"); err != nil || !slices.Equal(got, c.addresses) {
					t.Fatalf("%s: got %v, %v", name, got, err)
				}
				if c.refuses {
					cache.markUnreachable("robot.local")
				}
				time.Sleep(time.Second)
			}
			if lookups.Load() != c.want {
				t.Errorf("%s: got %d lookups in two minutes, want %d", name, lookups.Load(), c.want)
			}
		})
	}
}

func TestASlowSourceFailsOnlyTheFirstCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const delay = 10 * time.Second // two timeouts of a dead DNS server
		cache := newHostCache(func(string) []netip.Addr { time.Sleep(delay); return loopback })
		var failed []int
		for call := range 200 {
			ctx, cancel := context.WithTimeout(t.Context(), CallTimeout)
			if _, err := cache.lookup(ctx, "robot.local"); errors.Is(err, context.DeadlineExceeded) {
				failed = append(failed, call)
			}
			cancel()
			time.Sleep(time.Second)
		}
		if !slices.Equal(failed, []int{0, 1}) {
			t.Errorf("the calls %v failed", failed)
		}
		time.Sleep(delay)
	})
}

func TestLookupsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lookups atomic.Int64
		cache := newHostCache(func(string) []netip.Addr { lookups.Add(1); time.Sleep(time.Second); return loopback })
		for i := range 2 * maxHosts {
			cache.entry("robot" + strconv.Itoa(i))
		}
		time.Sleep(2 * time.Second)
		if lookups.Load() != maxHosts {
			t.Errorf("got %d lookups at once", lookups.Load())
		}
		if got, _ := cache.lookup(t.Context(), "another"); len(got) != 1 {
			t.Error("a full cache takes no more hosts")
		}
	})
}
