// Gridstar plans optimal paths on occupancy grids, as a ROS 1 node or from the command line.
// See docs/cli.md, or run gridstar --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands is the command line. Each command is a struct with a method Run(context.Context) error,
// whose context ends on SIGINT or SIGTERM.
type commands struct {
	Demo     demoCommand     `cmd:"" help:"Run the node on a built-in map and master, with no ROS installed."`
	Node     nodeCommand     `cmd:"" help:"Run the ROS node."`
	ServeMap serveMapCommand `cmd:"" help:"Publish a map file as map_server does."`
	Plan     planCommand     `cmd:"" help:"Plan on a map file, with no ROS."`
	Matrix   matrixCommand   `cmd:"" help:"Print the costs between all pairs of stations, as CSV."`
	Costmap  costmapCommand  `cmd:"" help:"Write a map's costs as a PGM or a picture."`
	Serve    serveCommand    `cmd:"" help:"Plan for the parent process: a plugin, Python or a client of your own."`
	Replay   replayCommand   `cmd:"" help:"Run the node's logic on a bag, with no ROS."`
	Config   configCommand   `cmd:"" help:"Print each setting and its source, the ignored keys and the risky values."`
	Bench    benchCommand    `cmd:"" help:"Time the planner against classic A* and gonum's A*."`

	Version kong.VersionFlag `help:"Print the version."`
}

// Exit statuses.
const (
	exitDone = iota
	exitFailed
	exitBadInput
)

// failure marks an error that is not the input's fault, such as a plan that found no path.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func main() { os.Exit(run(os.Args[1:])) }

func run(arguments []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	err := execute(ctx, arguments)
	if errors.Is(err, context.Canceled) {
		err = failure{errors.New("interrupted")}
	}
	if err != nil && !errors.As(err, new(failure)) {
		note("gridstar: %v", err)
		return exitBadInput
	}
	printWarnings()
	if err != nil {
		note("gridstar: %v", err)
		return exitFailed
	}
	return exitDone
}

func execute(ctx context.Context, arguments []string) error {
	parser := kong.Must(new(commands),
		kong.Name("gridstar"),
		kong.Description("A global path planner for ROS."),
		kong.Vars{"version": "gridstar " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true), // for --start -1,-2
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	if len(arguments) == 0 {
		arguments = []string{"--help"}
	}
	command, err := parser.Parse(arguments)
	if err != nil {
		return fmt.Errorf("%w (--help lists the options)", err)
	}
	return command.Run()
}

// release is the version that a packaged build sets, with the linker's -X.
var release string

func version() string {
	if release != "" {
		return "v" + release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// setGCPercent tunes the garbage collector, unless the user has set GOGC.
func setGCPercent(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	previous := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(previous) }
}

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")

// note prints one line on stderr, where everything but results goes.
func note(format string, values ...any) {
	fmt.Fprintln(os.Stderr, lineBreaks.Replace(fmt.Sprintf(format, values...)))
}

// heldWarnings wait until the input is known to be good, since bad input gets one line only.
var heldWarnings []string

func warn(warnings []string) { heldWarnings = append(heldWarnings, warnings...) }

func printWarnings() {
	for _, warning := range heldWarnings {
		note("warning: %s", warning)
	}
	heldWarnings = nil
}
