// Package bridge turns ROS messages into navigator events, and the navigator's reports into messages. It keeps tf
// and holds goals that cannot be placed yet. It has no goroutines, sockets or clock, so that the live node and
// the replay of a bag behave alike. Every method takes the ROS time at which it is called.
package bridge

import (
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
	Action         ActionOutput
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
	wake     time.Time // when patience, the robot's pose or a sensor runs out; zero if none matters

	mapFrame     string // empty before the first map
	patches      patchOrder
	mapStamp     msg.Time
	mask         topicMask
	toldVersion  uint64 // of the costmap, at the last output; 0 if all is new
	takenVersion uint64 // of the costmap, at the last TakeCostmapChange; 0 if all is new
	health       Health

	sensors   sensors
	action    actionServer
	goal      goal        // the latest, even if it has ended
	pose      poseReading // the latest on pose_topic
	liveFrame string      // the frame of the path that the follower holds; empty if it holds none

	explanation *planner.Explanation // of the latest report
	reloads     int                  // how often the site has been replaced
	drawn       drawing              // what the markers show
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
		PlannerPatience:  s.PlannerPatience,
		DetourPatience:   s.DetourPatience,
		ObstacleLifetime: s.ObstacleLifetime,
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
		b.toldVersion, b.takenVersion = 0, 0
		b.logCostmapWarnings()
	}
	return nil
}

// SetSite replaces the rules of the site's files, and returns the costmap's warnings. The next step withdraws a path
// that breaks them, and plans again. On error nothing changes.
func (b *Bridge) SetSite(now time.Time, site costmap.Site) (warnings []string, err error) {
	b.setTime(now)
	if err := b.navigator.SetSite(site); err != nil {
		return nil, err
	}
	b.reloads++
	if costs := b.navigator.Costmap(); costs != nil {
		warnings = costs.Warnings()
	}
	return warnings, nil
}

// Receive takes in one message and does not keep its bytes. It never searches.
// Bad input shows as a log line or a status at the next step.
func (b *Bridge) Receive(now time.Time, f Frame) {
	b.setTime(now)
	b.received = true
	switch f.Input {
	case InputMap:
		if err := b.receiveMap(f); err != nil {
			b.refuse(slog.LevelError, "a map is refused: "+err.Error())
		}
	case InputMapUpdate:
		if err := b.receivePatch(f); err != nil {
			b.refusePatch(err)
		}
	case InputMask:
		b.receiveMask(f)
	case InputGoal, InputWaypoints, InputGoals:
		b.receiveGoal(f)
	case InputCancel:
		b.navigator.ClearGoal(planner.StatusCancelled, cancelReason)
	case InputActionGoal:
		b.receiveActionGoal(f)
	case InputActionCancel:
		b.receiveActionCancel(f)
	case InputScan:
		b.receiveScan(f)
	case InputObstacles:
		if err := b.receiveObstacles(f); err != nil {
			b.noteUse(&b.sensors.grid, b.settings.ObstacleTopic, err)
		}
	case InputObstacleUpdate:
		if err := b.receiveObstaclePatch(f); err != nil {
			b.noteUse(&b.sensors.grid, b.settings.ObstacleTopic, err)
		}
	case InputPose:
		b.receivePose(f)
	case InputTF, InputStaticTF:
		b.receiveTransforms(f, f.Input == InputStaticTF)
	}
}

// setTime notes the time. When it has jumped back, all that was known of the robot's motion is void.
func (b *Bridge) setTime(now time.Time) {
	now = now.Round(0) // a monotonic reading would hide a step of the system clock
	jumped := now.Before(b.now.Add(-clockJitter))
	if now.Sub(b.now) > clockJitter {
		b.transforms.Leap(b.now, now)
	}
	b.now = now
	if !jumped {
		return
	}
	b.log.add(slog.LevelWarn, "time jumped back: dropping tf, the robot's pose, sensed obstacles and the path")
	b.jumpedTo = now
	b.transforms.ClearDynamic()
	b.pose, b.patches, b.action.recall = poseReading{}, patchOrder{}, msg.Time{}
	b.forgetSensors()
	b.navigator.Interrupt("time jumped back")
	b.renewPatience()
}

// predatesJump reports whether a message was sent before time jumped back, and overtaken by /clock.
func (b *Bridge) predatesJump(stamp msg.Time) bool {
	return b.now.Before(b.jumpedTo.Add(stragglerTime)) && stamp.Time().After(b.now.Add(stragglerTime))
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
