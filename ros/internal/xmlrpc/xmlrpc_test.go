package xmlrpc

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gridstar/ros/internal/graph"
	"gridstar/ros/param"
)

var sample = param.List{
	param.Int(-3), param.Float(math.Inf(1)), param.Float(1e-9), param.Bool(true), param.String(""), param.String(" <a>&\"é\r\n"),
	param.Bytes{0, 255}, param.List{}, param.Dict{"</name>": param.Dict{}},
}

func response(value string) string {
	return "<methodResponse><params><param>" + value + "</param></params></methodResponse>"
}

func TestDecodesWhatRoscppSends(t *testing.T) {
	doc, err := decode(strings.NewReader("<?xml version=\"1.0\"?>\r\n"+response(
		"\r\n\t<value><array><data><value><i4>1</i4></value><value></value><value> TCPROS</value><value/></data></array></value>\r\n")), -1)
	want := []param.Value{param.List{param.Int(1), param.String(""), param.String(" TCPROS"), param.String("")}}
	if diff := cmp.Diff(want, doc.values); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTextThatXMLCannotCarryIsReplaced(t *testing.T) {
	doc, err := decode(bytes.NewReader(encodeCall("m", param.List{param.String("a\x00\xff")})), -1)
	if diff := cmp.Diff([]param.Value{param.String("a\uFFFD\uFFFD")}, doc.values); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestBadBodiesAreRefused(t *testing.T) {
	whole := string(encodeResponse(sample))
	for cause, body := range map[string]string{
		"EOF":            whole[:len(whole)-len("</methodResponse>")],
		"<html>":         "<html></html>",
		"invalid syntax": response("<value><int>x</int></value>"),
		"unknown":        response("<value><nil/></value>"),
		"missing":        response("<value><struct><member><name>a</name></member></struct></value>"),
		"nested deeper":  response(strings.Repeat("<value><array><data>", 100_000)),
		"over the limit": strings.Repeat(" ", MaxSize+1),
	} {
		if _, err := decode(strings.NewReader(body), -1); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func serveEcho(t *testing.T) (address string) {
	listener, err := graph.Listen(t.Context(), "127.0.0.1", 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(Serve(listener, map[string]Method{
		"echo": {Strings: 1, Run: func(args Args) (param.Value, error) { return args.Value, nil }},
	}).Close)
	return listener.Addr().String()
}

func TestCall(t *testing.T) {
	uri := "http://" + serveEcho(t)
	got, err := Call(t.Context(), uri, "echo", param.String("/test"), sample)
	if diff := cmp.Diff(param.Value(sample), got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, method := range []string{"echo", "absent"} {
		if _, err := Call(t.Context(), uri, method, param.Int(1)); !errors.Is(err, ErrRefused) {
			t.Errorf("%s: %v", method, err)
		}
	}
	long, err := http.Post(uri, "text/xml", bytes.NewReader(encodeCall("echo", param.Strings("/test", strings.Repeat("x", 10_000)))))
	if err != nil {
		t.Fatal(err)
	}
	defer long.Body.Close()
	if long.ContentLength < 10_000 {
		t.Error("a long reply was chunked")
	}
}

func TestClientsAreBounded(t *testing.T) {
	address := serveEcho(t)
	var last net.Conn
	for range MaxConnections + 1 {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		last = conn
	}
	_ = last.SetDeadline(time.Now().Add(requestTimeout / 2))
	if _, err := last.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the client past the limit got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encodeCall("method", sample))
	f.Add(encodeResponse(param.List{codeSuccess, param.String(""), sample}))
	f.Add([]byte("<methodResponse><fault><value>x</value></fault></methodResponse>"))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := decode(bytes.NewReader(data), -1)
		if err != nil {
			return
		}
		_, _ = doc.result() // must not panic
		first := encodeCall(doc.method, doc.values)
		again, err := decode(bytes.NewReader(first), -1)
		if second := encodeCall(again.method, again.values); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("%s came back as %s, error %v", first, second, err)
		}
	})
}
