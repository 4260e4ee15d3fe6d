package xmlrpc_test

import (
	"net"
	"strconv"
	"testing"

	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
	"gridstar/test/workload"
)

// BenchmarkCall fetches a tree of parameters over loopback.
func BenchmarkCall(b *testing.B) {
	workload.Sizes(b, "parameters", func(b *testing.B, n int) {
		tree := param.Dict{}
		for i := range n {
			tree["key"+strconv.Itoa(i)] = param.Float(i)
		}
		listener := workload.Must(new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0"))
		defer xmlrpc.Serve(listener, map[string]xmlrpc.Method{"getParam": xmlrpc.Constant(tree)}).Close()
		workload.Time(b, n, "value", func() error {
			_, err := xmlrpc.Call(b.Context(), "http://"+listener.Addr().String(), "getParam", param.String("/caller"))
			return err
		})
	}, 100, 10_000)
}
