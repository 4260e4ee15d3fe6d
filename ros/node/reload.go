package node

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// reloader serves ~reload. It reads the files in the call's goroutine, so the loop never waits for a disk.
type reloader struct {
	loop  *loop
	mutex sync.Mutex // one call at a time, so that the latest reading wins
}

func (l *loop) advertiseReload() error {
	r := &reloader{loop: l}
	_, err := ros.NewServiceProvider(ros.ServiceProviderConf[msg.TriggerRequest, msg.TriggerResponse]{
		Node: l.node, Name: bridge.ReloadService, Type: msg.Trigger, Callback: r.serve,
	})
	return err
}

// serve goes on once it has begun, even if the client hangs up.
func (r *reloader) serve(call context.Context, _ *msg.TriggerRequest) (*msg.TriggerResponse, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	log := r.loop.node.Logger()
	site, warnings, err := r.reload(context.WithoutCancel(call))
	if err != nil {
		refusal := "the rules stay as they were: " + err.Error()
		log.Error("a reload is refused, and " + refusal)
		return &msg.TriggerResponse{Message: refusal}, nil
	}
	summary := fmt.Sprintf("the rules are reloaded (zones: %d, masks: %d)", len(site.Zones), len(site.Masks))
	log.Info(summary)
	for _, warning := range warnings {
		log.Warn(warning)
	}
	return &msg.TriggerResponse{Success: true, Message: strings.Join(append([]string{summary}, warnings...), "; warning: ")}, nil
}

func (r *reloader) reload(ctx context.Context) (costmap.Site, []string, error) {
	l := r.loop
	settings := l.settings.Load()
	if settings.Zones == "" && settings.KeepoutMask == "" {
		return costmap.Site{}, nil, errors.New("neither zones nor keepout_mask names a file")
	}
	site, fileWarnings, err := settings.ReadSite()
	if err != nil {
		return site, nil, err
	}
	var mapWarnings []string
	refusal, err := ask(ctx, l, func() (refusal error) {
		mapWarnings, refusal = l.setSite(site)
		return refusal
	})
	if err != nil {
		return site, nil, err
	}
	return site, append(fileWarnings, mapWarnings...), refusal
}

// setSite counts as a change of settings, after which a failure is saved again.
func (l *loop) setSite(site costmap.Site) (warnings []string, err error) {
	warnings, err = l.bridge.SetSite(l.node.Now(), site)
	if err != nil {
		return nil, err
	}
	settings := *l.settings.Load()
	settings.Costmap.Site = site
	l.settings.Store(&settings)
	return warnings, nil
}
