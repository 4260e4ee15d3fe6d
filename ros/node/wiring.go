package node

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// plan connects a new loop to the graph and runs it until ctx ends.
func plan(ctx context.Context, n *ros.Node, in *inbox, settings config.Settings) error {
	b, err := bridge.New(settings, bridge.Options{Name: n.Name(), Timings: true})
	if err != nil {
		return err
	}
	l := &loop{node: n, inbox: in, bridge: b, pathFrame: "map", errands: make(chan func()), work: workers{calls: make(chan *call)}}
	l.settings.Store(&settings)
	if err := l.advertise(); err != nil {
		return err
	}
	for _, topic := range bridge.Topics(settings) {
		if err := l.subscribe(topic); err != nil {
			return err
		}
	}
	tuner, err := newTuner(l)
	if err != nil {
		return err
	}
	n.Go(func() { l.diagnose(ctx) })
	n.Go(func() { tuner.keepSaving(ctx) })
	if settings.FailureFolder != "" {
		l.failures = newFailureSaver(settings, n.Logger())
		n.Go(l.failures.run)
		defer l.failures.close()
	}
	l.run(ctx)
	return nil
}

func (l *loop) advertise() error {
	var errs [8]error
	l.plans, errs[0] = ros.NewPublisher(ros.PublisherConf[msg.Path]{Node: l.node, Topic: bridge.PlanTopic, Latch: true})
	l.statuses, errs[1] = ros.NewPublisher(ros.PublisherConf[msg.DiagnosticStatus]{Node: l.node, Topic: bridge.StatusTopic, Latch: true})
	errs[2] = l.advertiseCostmap()
	_, errs[3] = ros.NewServiceProvider(ros.ServiceProviderConf[msg.GetPlanRequest, msg.GetPlanResponse]{
		Node: l.node, Name: bridge.MakePlanService, Type: msg.GetPlan, Callback: l.makePlan,
	})
	l.markers, errs[4] = ros.NewPublisher(ros.PublisherConf[msg.MarkerArray]{Node: l.node, Topic: bridge.MarkersTopic, Latch: true})
	l.diagnostics, errs[5] = ros.NewPublisher(ros.PublisherConf[msg.DiagnosticArray]{Node: l.node, Topic: "/diagnostics"})
	errs[6] = l.advertiseAction()
	errs[7] = l.advertiseReload()
	return errors.Join(errs[:]...)
}

// subscribe feeds a topic to the inbox undecoded, so that a frame which is superseded costs nothing more.
func (l *loop) subscribe(topic bridge.Topic) error {
	var refused string // the last publisher of a wrong type, reported once
	conf := ros.RawSubscriberConf{Node: l.node, Topic: topic.Subscription(l.node.Resolve), Callback: func(f ros.Frame) {
		if i := slices.IndexFunc(topic.Types, func(t msg.Type) bool { return t.MD5 == f.Type.MD5 }); i >= 0 {
			l.inbox.put(bridge.Frame{Input: topic.Input, Type: topic.Types[i].Name, Data: f.Data})
			return
		}
		l.mistyped.Add(1)
		if refused != f.Publisher {
			refused = f.Publisher
			l.node.Logger().Error("ignoring messages of the wrong type", "topic", topic.Resolve(l.node.Resolve),
				"publisher", f.Publisher, "type", f.Type.Name, "expected", typeNames(topic.Types))
		}
	}}
	if len(topic.Types) == 1 {
		conf.Type = topic.Types[0]
	}
	subscriber, err := ros.NewRawSubscriber(conf)
	l.subscribers = append(l.subscribers, subscriber)
	return err
}

func typeNames(types []msg.Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name
	}
	return strings.Join(names, " or ")
}
