package node

import (
	"context"
	"errors"
	"fmt"

	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/ros/param"
)

// ServeMap is a node that offers grid as map_server does: latched on map and map_metadata, and by the
// service static_map, in the frame that ~frame_id names or else "map". It starts and ends as Run does.
func ServeMap(ctx context.Context, conf ros.NodeConf, grid *costmap.Grid) error {
	return asNode(ctx, conf, func(ctx context.Context, n *ros.Node) error {
		frame, err := mapFrame(ctx, n)
		if err != nil {
			return err
		}
		m := bridge.GridMessage(grid, frame, n.Now())
		_, err = ros.NewServiceProvider(ros.ServiceProviderConf[msg.GetMapRequest, msg.GetMapResponse]{
			Node: n, Name: "static_map", Type: msg.GetMap,
			Callback: func(context.Context, *msg.GetMapRequest) (*msg.GetMapResponse, error) {
				return &msg.GetMapResponse{Map: *m}, nil
			},
		})
		if err := errors.Join(err, latch(n, "map_metadata", &m.Info), latch(n, "map", m)); err != nil {
			return err
		}
		n.Logger().Info(fmt.Sprintf("serving a map of %d x %d cells on %s", grid.Width, grid.Height, n.Resolve("map")))
		<-ctx.Done()
		return nil
	})
}

func mapFrame(ctx context.Context, n *ros.Node) (string, error) {
	value, err := n.AwaitParam(ctx, "~frame_id")
	if err != nil || value == nil {
		return "map", err
	}
	frame, _ := value.(param.String)
	if frame == "" {
		return "", fmt.Errorf("ROS parameter %s is %v; give a frame name", n.Resolve("~frame_id"), value)
	}
	return string(frame), nil
}

func latch[T any, P ros.Message[T]](n *ros.Node, topic string, m *T) error {
	publisher, err := ros.NewPublisher[T, P](ros.PublisherConf[T]{Node: n, Topic: topic, Latch: true})
	if err == nil {
		publisher.Publish(m)
	}
	return err
}
