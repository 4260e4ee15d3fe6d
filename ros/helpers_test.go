package ros_test

import (
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"gridstar/ros"
	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/tcpros"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/master"
	"gridstar/ros/msg"
	"gridstar/ros/param"
	"gridstar/test/realros"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var eventually = realros.Eventually

// must is for set-up that fails only if the client is broken.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(realros.Timeout):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}

func startMaster(t *testing.T, port int) *master.Master {
	m := must(master.Start(t.Context(), master.Conf{Port: port}))
	t.Cleanup(m.Close)
	return m
}

func portOf(uri string) int { return must(strconv.Atoi(must(url.Parse(uri)).Port())) }

func join(t *testing.T, masterURI, name string) *ros.Node {
	return joinAs(t, ros.NodeConf{Name: name, MasterURI: masterURI, Host: realros.Host})
}

func joinAs(t *testing.T, conf ros.NodeConf) *ros.Node {
	n := must(ros.NewNode(t.Context(), conf))
	t.Cleanup(n.Close)
	return n
}

// joinLogged also returns what the node logs.
func joinLogged(t *testing.T, masterURI, name string) (*ros.Node, *logBook) {
	book := new(logBook)
	return joinAs(t, ros.NodeConf{Name: name, MasterURI: masterURI, Host: realros.Host, Logger: book.logger()}), book
}

func pair(t *testing.T) (a, b *ros.Node) {
	uri := startMaster(t, 0).URI()
	return join(t, uri, "a"), join(t, uri, "b")
}

type logBook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBook) logger() *slog.Logger { return slog.New(slog.NewTextHandler(b, nil)) }

func (b *logBook) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBook) await(t *testing.T, text string) {
	t.Helper()
	eventually(t, "the log to say "+text, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return strings.Contains(b.text.String(), text)
	})
}

func forward[T any](n *ros.Node, to chan<- T) func(T) {
	return func(v T) {
		select {
		case to <- v:
		case <-n.Done():
		}
	}
}

func listen[T any, P ros.Message[T]](n *ros.Node, topic string) (<-chan *T, *ros.Subscriber) {
	inbox := make(chan *T)
	return inbox, must(ros.NewSubscriber[T, P](ros.SubscriberConf[T]{Node: n, Topic: topic, Callback: forward(n, inbox)}))
}

func tick(sec uint32) *msg.Clock { return &msg.Clock{Clock: msg.Time{Sec: sec}} }

// latch publishes one numbered message for all later subscribers.
func latch(n *ros.Node, topic string, number uint32) *ros.Publisher[msg.Clock] {
	p := must(ros.NewPublisher(ros.PublisherConf[msg.Clock]{Node: n, Topic: topic, Latch: true}))
	p.Publish(tick(number))
	return p
}

func awaitSubscribers[T any](t *testing.T, p *ros.Publisher[T], count int) {
	t.Helper()
	eventually(t, "subscribers of "+p.Topic(), func() bool { return p.Subscribers() == count })
}

// connect opens the TCPROS port of a node and sends nothing.
func connect(t *testing.T, n *ros.Node) net.Conn {
	args := append(param.Strings("/test", "/rosout"), param.List{param.Strings("TCPROS")})
	port := must(xmlrpc.Call(t.Context(), n.URI(), "requestTopic", args...)).(param.List)[2].(param.Int)
	conn := must(net.Dial("tcp", net.JoinHostPort(realros.Host, strconv.Itoa(int(port)))))
	t.Cleanup(func() { conn.Close() })
	check(conn.SetDeadline(time.Now().Add(realros.Timeout)))
	return conn
}

func handshake(t *testing.T, n *ros.Node, header tcpros.Header) net.Conn {
	conn := connect(t, n)
	check(header.Write(conn))
	equal(t, must(tcpros.ReadHeader(conn))["error"], "")
	return conn
}

// fakePublisher registers a publisher of Clock messages. The result waits for its next subscriber.
func fakePublisher(t *testing.T, masterURI, topic string) (accept func() net.Conn) {
	data, api := must(graph.Listen(t.Context(), realros.Host, 0)), must(graph.Listen(t.Context(), realros.Host, 0))
	t.Cleanup(func() { data.Close() })
	offer := append(param.Strings("TCPROS", realros.Host), param.Int(graph.Port(data)))
	t.Cleanup(xmlrpc.Serve(api, map[string]xmlrpc.Method{"requestTopic": xmlrpc.Constant(offer)}).Close)
	kind := new(msg.Clock).Type()
	must(xmlrpc.Call(t.Context(), masterURI, "registerPublisher", param.Strings("/fake", topic, kind.Name, graph.URI("http", realros.Host, api))...))
	return func() net.Conn {
		check(data.(*net.TCPListener).SetDeadline(time.Now().Add(realros.Timeout)))
		conn := must(data.Accept())
		t.Cleanup(func() { conn.Close() })
		must(tcpros.ReadHeader(conn))
		check(tcpros.Header{"callerid": "/fake", "type": kind.Name, "md5sum": kind.MD5}.Write(conn))
		return conn
	}
}
