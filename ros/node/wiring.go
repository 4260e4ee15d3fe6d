package node

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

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
	l := &loop{node: n, inbox: in, bridge: b, jobs: make(chan job)}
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
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { l.diagnose(ctx) })
	background.Go(func() { tuner.keepSaving(ctx) })
	if settings.FailureFolder != "" {
		l.failures = newFailureSaver(settings, n.Logger())
		background.Go(l.failures.run)
		defer l.failures.close()
	}
	l.run(ctx)
	return nil
}

func (l *loop) advertise() error {
	var errs [6]error
	l.plans, errs[0] = ros.NewPublisher(ros.PublisherConf[msg.Path]{Node: l.node, Topic: bridge.PlanTopic, Latch: true})
	l.statuses, errs[1] = ros.NewPublisher(ros.PublisherConf[msg.DiagnosticStatus]{Node: l.node, Topic: bridge.StatusTopic, Latch: true})
	errs[2] = l.advertiseCostmap()
	_, errs[3] = ros.NewServiceProvider(ros.ServiceProviderConf[msg.GetPlanRequest, msg.GetPlanResponse]{
		Node: l.node, Name: bridge.MakePlanService, Type: msg.GetPlan, Callback: l.makePlan,
	})
	l.markers, errs[4] = ros.NewPublisher(ros.PublisherConf[msg.MarkerArray]{Node: l.node, Topic: bridge.MarkersTopic, Latch: true})
	l.diagnostics, errs[5] = ros.NewPublisher(ros.PublisherConf[msg.DiagnosticArray]{Node: l.node, Topic: "/diagnostics"})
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

// makePlan answers a service call within max_planning_time of its arrival. A goal, a mask or a cancel goes
// first, and the search then starts again.
func (l *loop) makePlan(call context.Context, request *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
	limited, release := l.settings.Load().WithPlanningTime(call)
	defer release()
	return ask(call, l, func(running context.Context) (*msg.GetPlanResponse, bool) {
		search, stop := l.inbox.preemptible(limited, false)
		defer stop()
		defer context.AfterFunc(running, stop)()
		response, err := l.bridge.MakePlan(search, l.node.Now(), request)
		return response, !errors.Is(err, context.Canceled) || call.Err() != nil
	})
}
