package soak_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"gridstar/ros/msg"
)

const (
	poseTimeout = time.Second // the node's default for tf
	drift       = 0.1         // metres that the robot may have moved during a search
)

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

// post is an obstacle that only the laser sees.
type post struct {
	cell         image.Point
	placed, gone time.Time // before the first scan with it, and the first without
	marked       time.Time // by when the node's costmap had it
}

func (p *post) String() string { return "at " + centre(p.cell).String() }

// judge holds what the node says to what it was sent. It shares no geometry with the planner.
// Its fields and methods are used inside locked.
type judge struct {
	mutex     sync.Mutex
	violation error // the first

	body     body
	posts    []post
	edits    []edit
	maps     map[string]int      // serial numbers, by stamp
	goals    map[string]msg.Pose // by stamp
	track    []time.Time         // of the robot's poses
	receipts []receipt

	// The node sends an ok status for each path, on another connection. These await their partners.
	paths    []*msg.Path
	statuses []map[string]string

	live      *msg.Path         // the latest, which a follower would drive
	status    map[string]string // the latest
	reason    string            // its message
	answered  string            // the stamp of the goal of the latest path that was judged
	cancelled int               // the number of the latest goal that was
	costmap   *msg.OccupancyGrid

	pathCount, planCount, patchCount, scanCount int
}

func newJudge() *judge {
	return &judge{
		body: disc, edits: []edit{{}}, receipts: []receipt{{}}, maps: map[string]int{}, goals: map[string]msg.Pose{}, live: &msg.Path{},
	}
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

// stampText is a stamp as the status gives it.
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
		j.goals[stampText(m.Header.Stamp)] = m.Pose
	case *msg.LaserScan:
		j.scanCount++
	case *msg.TFMessage:
		j.track = append(j.track, m.Transforms[0].Header.Stamp.Time())
	}
}

// post returns the one that scans show now.
func (j *judge) post() *post { return &j.posts[len(j.posts)-1] }

func (j *judge) movePost(cell image.Point) {
	if len(j.posts) > 0 {
		j.post().gone = time.Now()
	}
	j.posts = append(j.posts, post{cell: cell, placed: time.Now()})
}

func (j *judge) notePost(stamp msg.Time) {
	if p := j.post(); p.marked.IsZero() && stamp.Time().After(p.placed) && j.costmap.Data[indexOf(p.cell, j.costmap)] == lethal {
		p.marked = stamp.Time()
	}
}

// postAt returns the post that the node must have had at a time, or nil.
func (j *judge) postAt(at time.Time) *post {
	for i, p := range slices.Backward(j.posts) {
		if !p.gone.IsZero() && !at.Before(p.gone) {
			break
		}
		if !p.marked.IsZero() && p.marked.Before(at) {
			return &j.posts[i]
		}
	}
	return nil
}

func (j *judge) hearCostmap(m *msg.OccupancyGrid) {
	j.costmap = m
	j.notePost(m.Header.Stamp)
	j.noteReceipt(readTally(m.Data[:m.Info.Width], 0), m.Header.Stamp)
}

func (j *judge) hearCostmapPatch(m *msg.OccupancyGridUpdate) {
	if j.costmap != nil {
		lay(j.costmap, m)
		j.notePost(m.Header.Stamp)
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

// hearPath judges the path before it once more, since that had to be withdrawn as soon as anything blocked it.
func (j *judge) hearPath(m *msg.Path) {
	from, until := j.live.Header.Stamp.Time(), m.Header.Stamp.Time()
	if len(j.live.Poses) > 0 && (j.readBy(from) != j.readBy(until) || j.postAt(from) != j.postAt(until)) {
		if err := j.checkOnAnyMap(j.live, until); err != nil {
			j.fail("blocked path: that of %s was left live until %s: %w", stampText(j.live.Header.Stamp), stampText(m.Header.Stamp), err)
		}
	}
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
	goal, _ := strconv.Atoi(values["goal_number"])
	if earlier, _ := strconv.Atoi(j.status["goal_number"]); goal < earlier {
		j.fail("stale status: goal %d comes after %d", goal, earlier)
	}
	switch j.status, j.reason = values, m.Message; values["status"] {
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
	j.checkEnds(path, j.goals[j.answered], path.Header.Stamp.Time())
	if err := j.checkOnMap(path, path.Header.Stamp.Time(), j.maps[status["map_stamp"]]); err != nil {
		j.fail("unsafe path at %s: %w: %v", stampText(path.Header.Stamp), err, status)
	}
}

// checkPlan judges an answer of make_plan.
func (j *judge) checkPlan(plan *msg.Path, goal *msg.PoseStamped) {
	j.planCount++
	j.checkEnds(plan, goal.Pose, goal.Header.Stamp.Time())
	if err := j.checkOnAnyMap(plan, plan.Header.Stamp.Time()); err != nil {
		j.fail("unsafe plan from make_plan at %s: %w", stampText(plan.Header.Stamp), err)
	}
}

// checkEnds wants a path to end at its goal, and to start near a pose that was not stale at a time.
func (j *judge) checkEnds(path *msg.Path, goal msg.Pose, at time.Time) {
	start, end := flat(path.Poses[0].Pose), flat(path.Poses[len(path.Poses)-1].Pose)
	if end.Point().Distance(flat(goal).Point())+math.Abs(end.TurnTo(flat(goal))) > 1e-6 {
		j.fail("stale path: it ends at %v, and its goal is %v", end, flat(goal))
	}
	for _, stamp := range slices.Backward(j.track) {
		if at.Sub(stamp) > poseTimeout {
			break
		}
		if start.Point().Distance(flat(robotAt(stamp)).Point()) <= drift {
			return
		}
	}
	j.fail("stale path: it starts at %v, where the robot was not in the %v before %s", start, poseTimeout, stampText(msg.TimeOf(at)))
}

// checkOnAnyMap is for a path that names no map: any from the latest known one on will do.
func (j *judge) checkOnAnyMap(path *msg.Path, at time.Time) error {
	first := j.mapBy(at)
	err := j.checkOnMap(path, at, first)
	for serial := first + 1; err != nil && serial < len(j.edits); serial++ {
		if j.checkOnMap(path, at, serial) == nil {
			return nil
		}
	}
	return err
}

// checkOnMap wants a path to be safe from the post, and on a map under some run of the later patches that includes
// all that the node had by a time. Patches may overtake later maps, which come on another connection.
func (j *judge) checkOnMap(path *msg.Path, at time.Time, mapSerial int) error {
	had, post, err := j.readBy(at), j.postAt(at), errors.New("its map is not the latest")
	if j.edits[mapSerial].grid == nil || mapSerial < j.mapBy(at) {
		return err
	}
	grid := *j.edits[mapSerial].grid
	grid.Data = slices.Clone(grid.Data)
	if post != nil {
		grid.Data[indexOf(post.cell, &grid)] = lethal
	}
	for serial := mapSerial; serial < len(j.edits); serial++ {
		if e := j.edits[serial]; e.patch != nil {
			lay(&grid, e.patch)
		} else if serial > mapSerial {
			continue
		}
		if serial >= had {
			if err = j.body.drive(path.Poses, &grid); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("on map %d, with edit %d and the post %v, %w", mapSerial, had, post, err)
}
