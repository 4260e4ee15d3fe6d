package xmlrpc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"gridstar/ros/param"
)

// CallTimeout bounds every call, so that a frozen peer cannot hold its caller.
const CallTimeout = 3 * time.Second

// ErrRefused marks a call that the peer understood and answered with a failure code.
var ErrRefused = errors.New("refused")

// ROS peers are dialled directly, whatever HTTP_PROXY says, and never redirect.
var transport = &http.Transport{
	DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: maxHTTPHeader,
	DialContext: func(ctx context.Context, _, address string) (net.Conn, error) { return Dial(ctx, address, CallTimeout) },
}

// Call runs a method at uri and returns the value of its reply.
func Call(ctx context.Context, uri, method string, args ...param.Value) (param.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	result, err := post(ctx, uri, encodeCall(method, args))
	if err != nil {
		return nil, fmt.Errorf("%s at %s: %w", method, uri, err)
	}
	return result, nil
}

func post(ctx context.Context, uri string, body []byte) (param.Value, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, uri, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "text/xml")
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("HTTP status %s", response.Status)
	}
	doc, err := decode(response.Body, response.ContentLength)
	if err != nil {
		return nil, err
	}
	return doc.result()
}

func (doc document) result() (param.Value, error) {
	if doc.fault {
		return nil, fmt.Errorf("XML-RPC fault: %v", doc.values[0])
	}
	var reply param.List
	if len(doc.values) == 1 {
		reply, _ = doc.values[0].(param.List)
	}
	if len(reply) != 3 {
		return nil, errors.New("reply is not a list of code, text and value")
	}
	if reply[0] != param.Value(codeSuccess) {
		return nil, fmt.Errorf("%w: %v", ErrRefused, reply[1])
	}
	return reply[2], nil
}

// Texts returns the strings in a list, and none for any other value.
func Texts(v param.Value) []string {
	list, _ := v.(param.List)
	var texts []string
	for _, item := range list {
		if text, ok := item.(param.String); ok {
			texts = append(texts, string(text))
		}
	}
	return texts
}
