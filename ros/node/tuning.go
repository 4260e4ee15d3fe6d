package node

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/msg"
	"gridstar/ros/param"
)

// tuner is the dynamic_reconfigure server.
type tuner struct {
	loop    *loop
	updates *ros.Publisher[msg.Config]

	mutex   sync.Mutex // one change at a time, so that all hear of them in one order
	unsaved param.Dict // changes that the master has yet to take
}

func newTuner(l *loop) (*tuner, error) {
	updates, err := ros.NewPublisher(ros.PublisherConf[msg.Config]{Node: l.node, Topic: "~parameter_updates", Latch: true})
	if err != nil {
		return nil, err
	}
	updates.Publish(valuesOf(*l.settings.Load()))
	t := &tuner{loop: l, updates: updates, unsaved: param.Dict{}}
	_, err = ros.NewServiceProvider(ros.ServiceProviderConf[msg.ReconfigureRequest, msg.ReconfigureResponse]{
		Node: l.node, Name: "~set_parameters", Type: msg.Reconfigure, Callback: t.set,
	})
	return t, errors.Join(err, latch(l.node, "~parameter_descriptions", describeTunables()))
}

// set makes all of a request's changes or none. Once begun it goes on, even if the client hangs up.
func (t *tuner) set(call context.Context, request *msg.ReconfigureRequest) (*msg.ReconfigureResponse, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	err := t.apply(context.WithoutCancel(call), changesOf(&request.Config))
	values := valuesOf(*t.loop.settings.Load())
	t.updates.Publish(values) // after a refusal too, so that a slider goes back
	if err != nil {
		t.loop.node.Logger().Error("a change of settings is refused: " + err.Error())
		return nil, err
	}
	t.save(call)
	return &msg.ReconfigureResponse{Config: *values}, nil
}

func (t *tuner) apply(ctx context.Context, changes map[string]string) error {
	l := t.loop
	before := l.settings.Load()
	settings, err := before.Tuned(changes)
	if err != nil {
		return err
	}
	earlier := before.Tunables()
	changed := slices.DeleteFunc(settings.Tunables(), func(now config.Tunable) bool {
		return slices.ContainsFunc(earlier, func(was config.Tunable) bool { return was.Key == now.Key && was.Text == now.Text })
	})
	if len(changed) == 0 {
		return nil
	}
	refusal, err := ask(ctx, l, func() error { return l.reconfigure(settings) })
	if err := errors.Join(refusal, err); err != nil {
		return err
	}
	for _, c := range changed {
		l.node.Logger().Info(c.Key + " is now " + c.Text)
		t.unsaved[c.Key] = typed(c.Kind, c.Text)
	}
	return nil
}

func (l *loop) reconfigure(settings config.Settings) error {
	if err := l.bridge.Reconfigure(l.node.Now(), settings); err != nil {
		return err
	}
	l.settings.Store(&settings)
	l.work.tablesAt = time.Now().Add(settleTime)
	return nil
}

// save writes changed settings to the master. It leaves the others out: there they would override
// the user's files at the next start.
func (t *tuner) save(ctx context.Context) {
	for key, value := range t.unsaved {
		if t.loop.node.SetParam(ctx, "~"+key, value) != nil {
			return
		}
		delete(t.unsaved, key)
	}
}

// keepSaving tries again, until ctx ends, whatever an absent master has missed.
func (t *tuner) keepSaving(ctx context.Context) {
	everyPeriod(ctx, time.Second, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.save(ctx)
	})
}
