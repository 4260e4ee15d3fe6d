package soak_test

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"gridstar/ros/msg"
)

// poseTimeout is the node's default for tf.
const poseTimeout = time.Second

// edit is a whole map or a patch. Its serial number is its index in judge.edits.
type edit struct {
	grid  *msg.OccupancyGrid
	patch *msg.OccupancyGridUpdate
}

// receipt says that the node had read up to an edit by a time on its own clock.
type receipt struct {
	serial int
	at     time.Time
}

// judge holds what the node says to what it was sent. It shares no code with the planner.
// Its fields and methods are used inside locked.
type judge struct {
	mutex     sync.Mutex
	violation error // the first

	edits    []edit
	maps     map[string]int       // serial numbers, by stamp
	goals    map[string]msg.Point // by stamp
	track    []msg.TransformStamped
	receipts []receipt

	// The node sends an ok status for each path, on another connection. These await their partners.
	paths    []*msg.Path
	statuses []map[string]string

	live      *msg.Path         // the latest, which a follower would drive
	status    map[string]string // the latest
	answered  string            // the goal of the latest path that was judged
	cancelled string            // the latest goal that was
	costmap   *msg.OccupancyGrid

	pathCount, planCount, patchCount int
}

func newJudge() *judge {
	return &judge{edits: []edit{{}}, receipts: []receipt{{}}, maps: map[string]int{}, goals: map[string]msg.Point{}, live: &msg.Path{}}
}

func (j *judge) locked(work func()) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	work()
}

func (j *judge) fail(format string, args ...any) {
	if j.violation == nil {
		j.violation = fmt.Errorf(format, args...)
	}
}

// stampText is a stamp as the status gives it. Later ones sort later.
func stampText(t msg.Time) string { return fmt.Sprintf("%d.%09d", t.Sec, t.Nsec) }

// sent notes a message before it goes to the node.
func (j *judge) sent(m msg.Message) {
	switch m := m.(type) {
	case *msg.OccupancyGrid:
		j.maps[stampText(m.Header.Stamp)] = len(j.edits)
		j.edits = append(j.edits, edit{grid: m})
	case *msg.OccupancyGridUpdate:
		j.edits = append(j.edits, edit{patch: m})
		j.patchCount++
	case *msg.PoseStamped:
		j.goals[stampText(m.Header.Stamp)] = m.Pose.Position
	case *msg.TFMessage:
		j.track = append(j.track, m.Transforms...)
	}
}

func (j *judge) hearCostmap(m *msg.OccupancyGrid) {
	j.costmap = m
	j.noteReceipt(readTally(m.Data[:m.Info.Width], 0), m.Header.Stamp)
}

func (j *judge) hearCostmapPatch(m *msg.OccupancyGridUpdate) {
	if j.costmap != nil {
		lay(j.costmap, m)
	}
	if m.Y == 0 {
		j.noteReceipt(readTally(m.Data[:m.Width], int(m.X)), m.Header.Stamp)
	}
}

func (j *judge) noteReceipt(serial int, stamp msg.Time) {
	if serial >= len(j.edits) {
		j.fail("the costmap's tally reads %d, which was never sent", serial)
	} else if serial > j.readBy(time.Now()) {
		j.receipts = append(j.receipts, receipt{serial, stamp.Time()})
	}
}

// readBy returns the latest edit that the node is known to have had before a time.
func (j *judge) readBy(at time.Time) int {
	for _, r := range slices.Backward(j.receipts) {
		if r.at.Before(at) {
			return r.serial
		}
	}
	return 0
}

// mapBy is readBy for whole maps.
func (j *judge) mapBy(at time.Time) int {
	for _, r := range slices.Backward(j.receipts) {
		if r.at.Before(at) && j.edits[r.serial].grid != nil {
			return r.serial
		}
	}
	return 0
}

func (j *judge) hasReadAll() bool { return j.readBy(time.Now()) == len(j.edits)-1 }

func (j *judge) hearPath(m *msg.Path) {
	if j.live = m; len(m.Poses) > 0 {
		j.paths = append(j.paths, m)
		j.pair()
	}
}

func (j *judge) hearStatus(m *msg.DiagnosticStatus) {
	values := map[string]string{}
	for _, v := range m.Values {
		values[v.Key] = v.Value
	}
	goal := values["goal_stamp"]
	if goal < j.status["goal_stamp"] {
		j.fail("stale status: goal %s comes after %s", goal, j.status["goal_stamp"])
	}
	switch j.status = values; values["status"] {
	case "cancelled":
		j.cancelled = goal
	case "ok":
		if goal <= j.cancelled {
			j.fail("stale path: its goal was cancelled: %v", values)
		}
		j.statuses = append(j.statuses, values)
		j.pair()
	}
}

func (j *judge) pair() {
	if len(j.paths) == 0 || len(j.statuses) == 0 {
		return
	}
	path, status := j.paths[0], j.statuses[0]
	j.paths, j.statuses = j.paths[1:], j.statuses[1:]
	j.pathCount, j.answered = j.pathCount+1, status["goal_stamp"]
	if status["poses"] != strconv.Itoa(len(path.Poses)) {
		j.fail("a path of %d poses came with the status %v", len(path.Poses), status)
	}
	j.checkEnds(path, j.goals[j.answered])
	if !j.canBeSafe(path, j.maps[status["map_stamp"]]) {
		j.fail("unsafe path at %s, when the node had edit %d and named map %d: %v",
			stampText(path.Header.Stamp), j.readBy(path.Header.Stamp.Time()), j.maps[status["map_stamp"]], status)
	}
}

// checkPlan judges an answer of make_plan, which names no map: any from the latest known one on will do.
func (j *judge) checkPlan(plan *msg.Path, goal msg.Point) {
	j.planCount++
	j.checkEnds(plan, goal)
	for serial := len(j.edits) - 1; serial >= j.mapBy(plan.Header.Stamp.Time()); serial-- {
		if j.canBeSafe(plan, serial) {
			return
		}
	}
	j.fail("unsafe plan from make_plan at %s", stampText(plan.Header.Stamp))
}

func (j *judge) checkEnds(path *msg.Path, goal msg.Point) {
	start, end := path.Poses[0].Pose.Position, path.Poses[len(path.Poses)-1].Pose.Position
	if distance(end, goal) > 1e-6 {
		j.fail("stale path: it ends at %v, and its goal is %v", end, goal)
	}
	for _, robot := range slices.Backward(j.track) {
		if path.Header.Stamp.Time().Sub(robot.Header.Stamp.Time()) > poseTimeout {
			break
		}
		if distance(start, robot.Transform.Translation) < 1e-6 {
			return
		}
	}
	j.fail("stale path: it starts at %v, where the robot was not in the %v before %s", start, poseTimeout, stampText(path.Header.Stamp))
}

// canBeSafe reports whether a path is safe on a map, under some run of the later patches that includes
// all that the node had by then. Patches may overtake later maps, which come on another connection.
func (j *judge) canBeSafe(path *msg.Path, mapSerial int) bool {
	had := j.readBy(path.Header.Stamp.Time())
	if j.edits[mapSerial].grid == nil || mapSerial < j.mapBy(path.Header.Stamp.Time()) {
		return false
	}
	grid := *j.edits[mapSerial].grid
	grid.Data = slices.Clone(grid.Data)
	for serial := mapSerial; serial < len(j.edits); serial++ {
		if e := j.edits[serial]; e.patch != nil {
			lay(&grid, e.patch)
		} else if serial > mapSerial {
			continue
		}
		if serial >= had && isSafe(path.Poses, &grid) {
			return true
		}
	}
	return false
}
