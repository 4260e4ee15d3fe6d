package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/render"
)

type planCommand struct {
	mapFlags
	Start   *poseFlag `placeholder:"X,Y[,YAW]" help:"In metres and radians, in the map's frame. Default: a maze's S."`
	Goal    posesFlag `placeholder:"X,Y[,YAW]" help:"If it is repeated, the cheapest of them. Default: a maze's G."`
	Via     viaFlag   `placeholder:"X,Y[,YAW]" help:"A point to pass through; with no yaw, at any heading. May be repeated."`
	Queries string    `placeholder:"FILE" help:"Plan each row of a CSV or a Moving AI .scen; - reads stdin."`
	Jobs    int       `placeholder:"N" help:"Queries to plan at once. Default: one for each core."`
	Format  string    `enum:"text,json,csv,geojson" default:"text" help:"text, json, csv or geojson."`
	PNG     string    `name:"png" placeholder:"FILE" help:"Also draw the map, its costs, the explored cells and the path."`
}

// query is one plan to make.
type query struct{ start, goal costmap.Pose }

func (q query) request() planner.Request { return planner.Request{Start: q.start, Goal: q.goal} }

// answer is the outcome of a query.
type answer struct {
	index   int // from 0, in input order
	request planner.Request
	planner.Path
	err error
	why planner.Explanation // zero unless it adds to err
}

func (a *answer) outcome() outcome {
	message := a.Message
	if a.err != nil {
		message = cmp.Or(a.why.Message, a.err.Error())
	}
	return outcome{planner.StatusOf(a.err), message, &a.Path}
}

func (c *planCommand) Run(ctx context.Context) error {
	if c.Queries != "" && (c.Start != nil || c.Goal != nil) {
		return errors.New("--queries holds its own starts and goals; leave out --start and --goal")
	}
	if c.Queries != "" && c.Via != nil {
		return errors.New("--via is for one plan, from --start to --goal; leave out --via or --queries")
	}
	if c.Jobs < 0 || c.Jobs > maxJobs {
		return fmt.Errorf("--jobs is %d; it must be from 1 to %d", c.Jobs, maxJobs)
	}
	w, err := c.load()
	if err != nil {
		return err
	}
	began := time.Now()
	p, err := planner.New(w.costs, w.settings.Planner)
	if err != nil {
		return err
	}
	out := &report{world: w, batch: c.Queries != "", costmapTime: w.buildTime + time.Since(began)}
	if out.batch {
		return c.planBatch(ctx, p, out)
	}
	return c.planOne(ctx, p, out)
}

func (c *planCommand) planOne(ctx context.Context, p *planner.Planner, out *report) error {
	request, err := c.request(out.world)
	if err != nil {
		return err
	}
	a := out.plan(ctx, p, p.Plan, request)
	if errors.Is(a.err, planner.ErrBadRequest) {
		return a.err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.PNG != "" {
		scene := render.Plan(out.costs, request, a.Path)
		scene.TextMap, scene.Why = out.file.Text, a.why
		scene.Approach = out.settings.Planner.ApproachDistance
		if err := writeFile(c.PNG, scene.WritePNG); err != nil {
			return err
		}
	}
	if c.Format == textFormat {
		out.describe()
	}
	f := out.format(c.Format)
	if _, err := os.Stdout.Write(append(f.appendAnswer([]byte(f.header), &a), f.footer...)); err != nil {
		return err
	}
	if o := a.outcome(); !o.ok() {
		return failure{fmt.Errorf("%s: %s", o.status, o.message)}
	}
	return nil
}

// request returns the one plan that the flags ask for.
func (c *planCommand) request(w *world) (request planner.Request, err error) {
	request = planner.Request{Via: c.Via, RecordExplored: c.PNG != ""}
	var first *costmap.Pose
	if len(c.Goal) > 0 {
		first, request.OtherGoals = &c.Goal[0], c.Goal[1:]
	}
	request.Start, err = w.endpoint((*costmap.Pose)(c.Start), w.file.Start, "--start")
	if err == nil {
		request.Goal, err = w.endpoint(first, w.file.Goal, "--goal")
	}
	return request, err
}

// endpoint returns the pose that a flag gives or, failing that, the centre of a maze's marked cell.
func (w *world) endpoint(flag *costmap.Pose, marked *costmap.Cell, name string) (costmap.Pose, error) {
	switch {
	case flag != nil:
		return *flag, nil
	case marked != nil:
		return w.poseAt(*marked), nil
	}
	return costmap.Pose{}, fmt.Errorf("%s is missing; give %[1]s X,Y, a maze with S and G, or --queries FILE", name)
}

func (w *world) poseAt(cell costmap.Cell) costmap.Pose {
	centre := w.file.Grid.Centre(cell)
	return costmap.Pose{X: centre.X, Y: centre.Y}
}

// search is Planner.Plan, or another way to the same end.
type search func(context.Context, planner.Request) (planner.Path, error)

// plan answers a request within max_planning_time, and gives a failure's explanation as long again.
func (w *world) plan(ctx context.Context, p *planner.Planner, find search, request planner.Request) answer {
	request.Tolerance = w.settings.DefaultTolerance
	planning, cancel := w.settings.WithPlanningTime(ctx)
	defer cancel()
	a := answer{request: request}
	if a.Path, a.err = find(planning, request); a.err != nil {
		explaining, cancel := w.settings.WithPlanningTime(ctx)
		defer cancel()
		a.why, _ = p.Explain(explaining, request, a.err)
	}
	return a
}
