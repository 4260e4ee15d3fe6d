package ros_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"testing"

	"gridstar/ros"
	"gridstar/ros/internal/tcpros"
	"gridstar/ros/msg"
)

func provide(n *ros.Node, answer func(context.Context, *msg.GetPlanRequest) (*msg.GetPlanResponse, error)) *ros.ServiceProvider {
	return must(ros.NewServiceProvider(ros.ServiceProviderConf[msg.GetPlanRequest, msg.GetPlanResponse]{
		Node: n, Name: "~make_plan", Type: msg.GetPlan, Callback: answer,
	}))
}

func straightLine(_ context.Context, r *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
	if r.Tolerance < 0 {
		return nil, errors.New("negative tolerance")
	}
	return &msg.GetPlanResponse{Plan: msg.Path{Poses: []msg.PoseStamped{r.Start, r.Goal}}}, nil
}

func TestServiceCall(t *testing.T) {
	a, b := pair(t)
	p := provide(a, straightLine)
	request, response := &msg.GetPlanRequest{Goal: msg.PoseStamped{Header: msg.Header{FrameID: "map"}}}, new(msg.GetPlanResponse)
	call := func(kind msg.ServiceType) error {
		return b.CallService(t.Context(), "a/make_plan", kind, request, response)
	}
	check(call(msg.GetPlan))
	equal(t, response.Plan.Poses, []msg.PoseStamped{request.Start, request.Goal})
	contains(t, call(msg.GetMap).Error(), "is nav_msgs/GetPlan")
	request.Tolerance = -1
	err := call(msg.GetPlan)
	equal(t, errors.Is(err, ros.ErrServiceFailed), true)
	contains(t, err.Error(), "negative tolerance")
	p.Close()
	contains(t, call(msg.GetPlan).Error(), "no provider")
}

func TestClientThatHangsUpCancelsItsCall(t *testing.T) {
	a, b := pair(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	cancelled := make(chan struct{})
	provide(a, func(ctx context.Context, _ *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
		hangUp()
		<-ctx.Done()
		close(cancelled)
		return nil, ctx.Err()
	})
	err := b.CallService(ctx, "a/make_plan", msg.GetPlan, new(msg.GetPlanRequest), new(msg.GetPlanResponse))
	equal(t, errors.Is(err, context.Canceled), true)
	receive(t, cancelled)
}

func TestBadRequestsGetAnError(t *testing.T) {
	n, _ := pair(t)
	provide(n, straightLine)
	conn := handshake(t, n, tcpros.Header{"service": "/a/make_plan", "md5sum": "*", "persistent": "1"})
	send := func(frame []byte) (ok bool, body string) {
		must(conn.Write(frame))
		var status [1]byte
		must(io.ReadFull(conn, status[:]))
		return status[0] == 1, string(must(tcpros.ReadFrame(conn, ros.MaxMessageSize)))
	}
	ok, _ := send([]byte{1, 0, 0, 0, 0})
	equal(t, ok, false)
	ok, _ = send(tcpros.AppendFrame(nil, new(msg.GetPlanRequest).Encode))
	equal(t, ok, true)
	_, text := send(binary.LittleEndian.AppendUint32(nil, ros.MaxRequestSize+1))
	contains(t, text, "too long")
}
