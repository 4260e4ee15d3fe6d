// Package bridge turns ROS messages into navigator events, and the navigator's reports into messages. It keeps tf
// and holds goals that cannot be placed yet. It has no goroutines, sockets or clock, so that the live node and
// the replay of a bag behave alike. Every method takes the ROS time at which it is called.
package bridge

import (
	"context"
	"log/slog"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// clockJitter is how far time may step back, as a corrected system clock does, without counting as a jump.
const clockJitter = 100 * time.Millisecond

// stragglerTime is how long after a jump back messages from before it are expected, and how far
// ahead of the clock their stamps must be to tell them from new ones.
const stragglerTime = time.Second

// Options are what differs between the users of a bridge.
type Options struct {
	Name    string // names the status messages
	MaxWork int    // cells that one search may visit; 0 is no bound
	Timings bool   // put wall-clock figures in the status; without them a run repeats exactly
}

// Output is what the caller must publish, the plan first. A nil message means no news.
type Output struct {
	Plan           *msg.Path
	Status         *msg.DiagnosticStatus
	Markers        *msg.MarkerArray
	CostmapChanged bool           // what [Bridge.Costmap] returned earlier is out of date
	Failure        *Failure       // set if Status tells of a failed search
	Cells          []costmap.Cell // the grid route behind Plan, as in [planner.Path]; read-only
	Logs           []Log
}

// Bridge is the node's whole logic. It is for one goroutine at a time.
type Bridge struct {
	settings   config.Settings
	options    Options
	navigator  *navigator.Navigator
	transforms tf.Buffer
	log        journal

	now      time.Time
	jumpedTo time.Time // where the latest jump back landed
	received bool      // input has come since the last step
	patience time.Time // until then a missing transform is awaited; after that it is an error
	wake     time.Time // when patience or the robot's pose runs out; zero if neither matters

	mapFrame       string // empty before the first map
	patches        patchOrder
	mapStamp       msg.Time
	mask           topicMask
	costmapChanged bool
	takenVersion   uint64 // of the costmap, at the last TakeCostmapChange; 0 if all is new
	health         Health

	goal      *goal       // the latest, even if it has ended; nil before the first
	pose      poseReading // the latest on pose_topic
	liveFrame string      // the frame of the path that the follower holds; empty if it holds none

	drawn *planner.Explanation // what the markers show
}

// New returns a bridge that is waiting for a map.
func New(s config.Settings, o Options) (*Bridge, error) {
	n, err := navigator.New(navigatorOptions(s, o))
	if err != nil {
		return nil, err
	}
	if s.KeepoutTopic != "" {
		n.AwaitMask("no keep-out mask has arrived yet on " + s.KeepoutTopic)
	}
	return &Bridge{settings: s, options: o, navigator: n}, nil
}

func navigatorOptions(s config.Settings, o Options) navigator.Options {
	return navigator.Options{
		Costmap:          s.Costmap,
		Planner:          s.Planner,
		PlannerFrequency: s.PlannerFrequency,
		ReplanMargin:     s.ReplanMargin,
		DefaultTolerance: s.DefaultTolerance,
		XYGoalTolerance:  s.XYGoalTolerance,
		YawGoalTolerance: s.YawGoalTolerance,
		MaxWork:          o.MaxWork,
	}
}

// Reconfigure takes settings that differ only in their tunables, and the next step plans again. On error nothing changes.
func (b *Bridge) Reconfigure(now time.Time, s config.Settings) error {
	b.setTime(now)
	before := b.navigator.Costmap()
	if err := b.navigator.Reconfigure(navigatorOptions(s, b.options)); err != nil {
		return err
	}
	b.settings = s
	if b.navigator.Costmap() != before {
		b.costmapChanged, b.takenVersion = true, 0
		b.logCostmapWarnings()
	}
	return nil
}

// Receive takes in one message and does not keep its bytes. It never searches.
// Bad input shows as a log line or a status at the next step.
func (b *Bridge) Receive(now time.Time, f Frame) {
	b.setTime(now)
	b.received = true
	switch f.Input {
	case InputMap:
		if err := b.receiveMap(f.Data); err != nil {
			b.refuse(slog.LevelError, "a map is refused: "+err.Error())
		}
	case InputMapUpdate:
		if err := b.receivePatch(f.Data); err != nil {
			b.refusePatch(err)
		}
	case InputMask:
		b.receiveMask(f.Data)
	case InputGoal:
		b.receiveGoal(f.Data)
	case InputCancel:
		b.endGoal(planner.StatusCancelled, "the goal was cancelled")
	case InputPose:
		b.receivePose(f)
	case InputTF, InputStaticTF:
		b.receiveTransforms(f.Data, f.Input == InputStaticTF)
	}
}

// Step acts on the messages so far, with at most one search or explanation, and is cheap when there is nothing to do.
// A deadline on ctx fails the search with a timeout. Cancelling ctx pre-empts it; the next step tries again.
func (b *Bridge) Step(ctx context.Context, now time.Time) Output {
	b.setTime(now)
	b.received, b.wake = false, time.Time{}
	if b.goal.is(goalUnplaced) {
		b.placeGoal()
	}
	if b.goal.is(goalActive) {
		b.trackRobot()
	}
	var out Output
	if report := b.navigator.Step(ctx, now); report != nil {
		if report.Status == navigator.StatusArrived {
			b.goal.state = goalEnded
		}
		out = b.announce(report)
		out.Failure = b.failure(report)
	}
	out.CostmapChanged, b.costmapChanged = b.costmapChanged, false
	out.Logs = b.log.drain()
	return out
}

// NextStep returns when Step is next needed, which may be in the past, and false if only after another message.
func (b *Bridge) NextStep() (at time.Time, ok bool) {
	at, ok = b.navigator.NextStep()
	switch {
	case b.received || (ok && at.IsZero()):
		return b.now, true
	case !b.wake.IsZero() && (!ok || b.wake.Before(at)):
		return b.wake, true
	}
	return at, ok
}

// Unanswered reports whether a search is owed, as after one was pre-empted.
func (b *Bridge) Unanswered() bool { return b.navigator.Unanswered() }

// Prepare is [navigator.Navigator.Prepare].
func (b *Bridge) Prepare(ctx context.Context) bool { return b.navigator.Prepare(ctx) }

// ShutdownReason is the reason in the last status of a live run. Recorded baselines are read by it.
const ShutdownReason = "the node is shutting down"

// Shutdown ends the goal and returns the empty path that stops the follower.
func (b *Bridge) Shutdown(now time.Time) Output {
	b.setTime(now)
	b.endGoal(planner.StatusCancelled, ShutdownReason)
	out := b.announce(&navigator.Report{Status: planner.StatusCancelled, Message: ShutdownReason, Publish: true})
	out.Logs = b.log.drain()
	return out
}

// setTime notes the time. When it has jumped back, all that was known of the robot's motion is void.
func (b *Bridge) setTime(now time.Time) {
	jumped := now.Before(b.now.Add(-clockJitter))
	b.now = now
	if !jumped {
		return
	}
	b.log.add(slog.LevelWarn, "time jumped back: dropping tf, the robot's pose and the path")
	b.jumpedTo = now
	b.transforms.ClearDynamic()
	b.pose, b.patches = poseReading{}, patchOrder{}
	b.navigator.Interrupt("time jumped back")
	b.renewPatience()
}

// predatesJump reports whether a message was sent before time jumped back, and overtaken by /clock.
func (b *Bridge) predatesJump(stamp msg.Time) bool {
	return b.now.Before(b.jumpedTo.Add(stragglerTime)) && stamp.Time().After(b.now.Add(stragglerTime))
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
