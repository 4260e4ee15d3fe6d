package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/replay"
)

type replayCommand struct {
	Inputs positionals `arg:"" name:"in.bag" help:"A ROS 1 bag, or a ROS 2 bag's folder or file, with a map, the robot's pose and goals; or the parts of a split one. Also ROS arguments: from:=to, _param:=value, __name:=name, __ns:=namespace."`
	settingsFlags
	Goal   goalsFlag `placeholder:"X,Y[,YAW][@SECONDS]" help:"Add a goal in the map's frame, at a time from the bag's start. May be repeated."`
	Format string    `enum:"text,json,csv,geojson" default:"text" help:"text, json, csv or geojson."`
	Out    string    `placeholder:"FILE" help:"Write the plans and statuses as a bag."`
	PNG    string    `name:"png" placeholder:"FILE" help:"Draw each goal's path, and the expected one, over the map."`
	expectFlags
}

// replayRun is a replay whose input has been checked.
type replayRun struct {
	*replay.Replay
	input    bagFiles
	expected bagFiles
	names    *ros.Resolver
	start    time.Time
	baseline *replay.Baseline // nil without --expect
	notes    []string         // held back until the input is known to be good
	outputs  []string         // the paths that are to be written; some may be empty
	files    []io.Closer
}

func (c *replayCommand) Run(ctx context.Context) error {
	setGCPercent(300) // messages are small and short-lived
	run := &replayRun{outputs: []string{c.Out, c.PNG, c.JUnit}}
	defer func() {
		for _, file := range run.files {
			file.Close()
		}
	}()
	rosArgs, paths := ros.SplitArgs(c.Inputs)
	run.input = newBagFiles(paths)
	run.expected = newBagFiles(expandPatterns(c.Expect))
	if err := cmp.Or(checkBagArguments(paths), c.checkExpect(run.expected), run.checkOutputs(statAll(run.input, run.expected, c.Config))); err != nil {
		return err
	}
	if err := c.prepare(ctx, run, rosArgs); err != nil {
		return err
	}
	printer, picture := newEventPrinter(c.Format, run.start), new(replayPicture)
	sinks := []func(*replay.Event) error{printer.add}
	var comparison *replay.Comparison
	if run.baseline != nil {
		comparison = run.Compare(run.baseline, c.tolerances())
		sinks = append(sinks, comparison.Add)
	}
	if c.PNG != "" {
		sinks = append(sinks, picture.add)
	}
	if err := c.play(ctx, run, sinks); err != nil {
		return err
	}
	if err := printer.finish(); err != nil {
		return err
	}
	if len(run.input) > 1 {
		note("replayed as one bag: %s", strings.Join(run.input, ", "))
	}
	var verdicts []replay.Verdict
	if comparison != nil {
		verdicts = comparison.Finish()
	}
	if c.PNG != "" {
		if err := picture.write(c.PNG, run.Replay, verdicts); err != nil {
			return err
		}
	}
	if comparison == nil {
		return nil
	}
	return c.judge(run, verdicts)
}

// checkOutputs refuses to write over a file that the replay reads.
func (r *replayRun) checkOutputs(read []fs.FileInfo) error {
	for _, output := range r.outputs {
		if written, err := os.Stat(output); err == nil && containsFile(read, written) {
			return fmt.Errorf("%s is both read and written; give the output another name", output)
		}
	}
	return nil
}

func (c *replayCommand) prepare(ctx context.Context, run *replayRun, rosArgs []string) error {
	conf, err := ros.ParseArgs("gridstar", rosArgs, func(string) string { return "" }) // the shell has no bearing on a replay
	if err != nil {
		return err
	}
	if run.names, err = conf.Resolver(); err != nil {
		return err
	}
	input, err := run.openBags(ctx, run.input)
	if err != nil {
		return err
	}
	run.start, _ = input.Span()
	layers := c.layers()
	params, _ := conf.Params.Plain().(map[string]any)
	layers.Params = config.Params(run.names.Name(), params)
	options := replay.Options{Names: run.names, Goals: c.Goal, Log: run.log}
	if options.Settings, err = run.loadSettings(run.input.String(), input, layers); err != nil {
		return err
	}
	for i, goal := range c.Goal {
		if slices.ContainsFunc(c.Goal[:i], func(g replay.Goal) bool { return g.After == goal.After }) {
			run.notes = append(run.notes, fmt.Sprintf("warning: the goal %v replaces another at the same time; give each its own @SECONDS", goal.Pose.Point()))
		}
	}
	if run.Replay, err = replay.New(input, options); err != nil {
		return fmt.Errorf("%s: %s", run.input, strings.Join(append([]string{err.Error()}, input.Losses()...), "; "))
	}
	run.notes = append(run.notes, run.Notes()...)
	if len(run.expected) == 0 {
		return nil
	}
	expected, err := run.openBags(ctx, run.expected)
	if err != nil {
		return err
	}
	if run.baseline, err = replay.ReadBaseline(expected, c.ExpectTopic, run.names); err != nil {
		return fmt.Errorf("%s: %w", run.expected, err)
	}
	return nil
}

// loadSettings puts the settings that the bag holds, if any, below the layers.
func (r *replayRun) loadSettings(path string, input *bag.Reader, layers config.Layers) (config.Settings, error) {
	text, err := replay.Settings(input)
	if err != nil {
		return config.Settings{}, fmt.Errorf("%s: %w", path, err)
	}
	if text != nil {
		if layers.Base, err = config.Saved(path+":"+replay.SettingsTopic, text, "drop that topic with rosbag filter and give --config"); err != nil {
			return config.Settings{}, err
		}
		r.notes = append(r.notes, "using the bag's settings on "+replay.SettingsTopic+"; --config and --set win over them")
	}
	loaded, err := config.LoadWithSite(layers)
	if err != nil {
		return config.Settings{}, err
	}
	for _, warning := range loaded.Warnings {
		r.notes = append(r.notes, "warning: "+warning)
	}
	if err := replay.AddSite(input, &loaded.Settings); err != nil {
		return config.Settings{}, fmt.Errorf("%s: %w", path, err)
	}
	return loaded.Settings, nil
}

func (r *replayRun) log(at time.Time, line bridge.Log) {
	if line.Level >= slog.LevelWarn {
		note("warning: at %.3f s: %s", at.Sub(r.start).Seconds(), line.Text)
	}
}

// play runs the replay into the sinks and, whole or not at all, into --out.
func (c *replayCommand) play(ctx context.Context, run *replayRun, sinks []func(*replay.Event) error) error {
	feed := func() error {
		for _, text := range run.notes {
			note("%s", text)
		}
		var sinkErr error
		err := run.Run(ctx, func(e *replay.Event) error {
			for _, sink := range sinks {
				sinkErr = cmp.Or(sinkErr, sink(e))
			}
			return sinkErr
		})
		if err != nil && sinkErr == nil {
			return fmt.Errorf("%s: %w", run.input, err)
		}
		return err
	}
	if c.Out == "" {
		return feed()
	}
	// A bag's header is written last, and --out may be a pipe.
	spool, err := os.CreateTemp("", "gridstar-*.bag")
	if err != nil {
		return fmt.Errorf("--out needs a temporary file: %w; set TMPDIR to a folder that you can write to", err)
	}
	run.files = append(run.files, spool)
	defer func() { _ = os.Remove(spool.Name()) }()
	recorder := replay.NewRecorder(spool, run.names)
	sinks = append(sinks, recorder.Add)
	var runErr error
	err = writeFile(c.Out, func(w io.Writer) error {
		if runErr = cmp.Or(feed(), recorder.Close()); runErr != nil {
			return runErr
		}
		if _, err := spool.Seek(0, io.SeekStart); err != nil {
			return err
		}
		_, err := io.Copy(w, spool)
		return err
	})
	return cmp.Or(runErr, err)
}
