package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/config"
	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
)

// Statuses of a reply, beside those of a plan.
const (
	statusOK    = string(planner.StatusOK)
	statusError = "error"
)

// session is what gridstar serve holds for its parent. A request that is refused changes none of it.
type session struct {
	host   config.Host // empty unless the parent is a plugin
	memory sharedMemory
	out    io.Writer

	setup   setup
	world   *world // nil until there is a map
	planner *planner.Planner

	routes  []route   // the latest last
	restEnd time.Time // before which no tables are built

	frame []byte // scratch
}

// setup is all that a world is made from, but for its map.
type setup struct {
	files, sets []string
	loaded      *config.Config  // nil until they have been read
	footprint   []costmap.Point // the host's
	rawCosts    bool
}

// answer writes the replies to a request. Its error is that of writing.
func (s *session) answer(r request) error {
	var warnings []string
	err := r.err
	switch call := r.fields.Text("call"); {
	case err != nil:
	case call == "plan":
		return s.plan(r.ctx, r.fields)
	case call == "matrix":
		return s.matrix(r.ctx, r.fields)
	case call == "configure":
		return s.configure(r.fields)
	case call == "map":
		warnings, err = s.setMap(r.fields)
	case call == "patch":
		err = s.patch(r.fields)
	case call == "refresh":
		err = s.refresh(r.fields)
	default:
		err = fmt.Errorf("the call is %.80q; give configure, map, patch, refresh, plan, matrix or cancel", call)
	}
	if err != nil {
		return s.refuse(err)
	}
	return s.send(s.reply(statusOK, warnings...))
}

func (s *session) reply(status string, warnings ...string) *protocol.Frame {
	frame := protocol.NewFrame(s.frame).Text("status", status)
	for _, warning := range warnings {
		frame.Text("warning", warning)
	}
	return frame
}

func (s *session) refuse(reason error) error {
	return s.send(s.reply(statusError).Text("message", reason.Error()))
}

func (s *session) send(frame *protocol.Frame) error {
	s.frame = frame.Bytes()
	_, err := s.out.Write(s.frame)
	return err
}

var kindNames = map[config.Kind]string{config.KindText: "text", config.KindBool: "bool", config.KindInt: "int", config.KindFloat: "float"}

// configure replaces all the settings.
func (s *session) configure(fields protocol.Fields) error {
	next := s.setup
	next.files, next.sets = fields.Texts("config"), fields.Texts("set")
	if err := next.load(s.host, s.world != nil && s.world.file.Text); err != nil {
		return s.refuse(err)
	}
	warnings := next.loaded.Warnings
	if s.world != nil {
		file, grid := *s.world.file, *s.world.costs.Occupancy()
		file.Grid = &grid // the new costmap takes over the cells
		if err := s.rebuild(next, &file); err != nil {
			return s.refuse(err)
		}
		warnings = slices.Concat(warnings, s.world.costs.Warnings())
	}
	s.setup, s.routes = next, nil
	frame := s.reply(statusOK, warnings...).Numbers("time_limit", 2*next.loaded.MaxPlanningTime)
	if s.host != "" {
		for _, t := range s.host.Parameters(next.loaded.Settings) {
			if t.Auto && t.Text == "auto" {
				t.Kind = config.KindText
			}
			frame.Text("key", t.Key).Text("kind", kindNames[t.Kind]).Text("value", t.Text).Text("doc", t.Doc)
		}
	}
	return s.send(frame)
}

// load reads the settings and the files that they name.
func (u *setup) load(host config.Host, textMap bool) (err error) {
	u.loaded = new(config.Config)
	if host != "" {
		*u.loaded, err = host.Load(u.files, u.sets)
		return err
	}
	*u.loaded, err = config.LoadWithSite(settingsFlags{u.files, u.sets}.layersFor(textMap))
	return err
}

// rebuild makes a world and its planner, which take over a map's cells.
func (s *session) rebuild(next setup, file *mapfile.Map) error {
	if next.loaded == nil || next.loaded.Costmap.InCells != file.Text && s.host == "" {
		if err := next.load(s.host, file.Text); err != nil {
			return err
		}
	}
	settings := *next.loaded
	settings.Costmap.RawCosts = next.rawCosts
	if s.host != "" {
		if len(next.footprint) < 3 {
			return errors.New("the costmap's footprint has fewer than 3 corners")
		}
		settings.Settings = settings.InPlugin(next.footprint, file.Grid.Resolution)
	}
	w, err := buildWorld(file, settings)
	if err != nil {
		return err
	}
	p, err := planner.New(w.costs, settings.Planner)
	if err != nil {
		return err
	}
	s.setup, s.world, s.planner = next, w, p
	return nil
}
