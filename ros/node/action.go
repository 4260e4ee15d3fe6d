package node

import (
	"errors"
	"time"

	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

const (
	// statusPeriod is actionlib's usual one. The loop keeps it by the wall clock, so it never sleeps for longer.
	statusPeriod = 200 * time.Millisecond
	// A change is told sooner, but no sooner than this after the last: the list is long under a stream of goals.
	leastStatusPeriod = 50 * time.Millisecond
	// resultQueue holds the results of a whole inbox of goals, since none may be lost.
	resultQueue = 16384
)

// actionFeed publishes the action server's topics.
type actionFeed struct {
	status   *ros.Publisher[msg.GoalStatusArray]
	feedback *ros.Publisher[msg.MoveBaseActionFeedback]
	results  *ros.Publisher[msg.MoveBaseActionResult]

	statusAt, sentAt time.Time // when the next status is due, and when the last went out
}

func (l *loop) advertiseAction() error {
	var errs [3]error
	name := func(t bridge.Topic) string { return t.Subscription(l.node.Resolve) }
	l.action.status, errs[0] = ros.NewPublisher(ros.PublisherConf[msg.GoalStatusArray]{Node: l.node, Topic: name(bridge.ActionStatusTopic), Latch: true})
	l.action.feedback, errs[1] = ros.NewPublisher(ros.PublisherConf[msg.MoveBaseActionFeedback]{Node: l.node, Topic: name(bridge.ActionFeedbackTopic)})
	l.action.results, errs[2] = ros.NewPublisher(ros.PublisherConf[msg.MoveBaseActionResult]{Node: l.node, Topic: name(bridge.ActionResultTopic), QueueSize: resultQueue})
	return errors.Join(errs[:]...)
}

func (l *loop) publishAction(out bridge.ActionOutput) {
	f := &l.action
	for _, result := range out.Results {
		f.results.Publish(result)
	}
	if out.StatusChanged {
		f.statusAt = f.sentAt.Add(leastStatusPeriod)
	}
	if now := time.Now(); !now.Before(f.statusAt) {
		f.status.Publish(l.bridge.ActionStatus(l.node.Now()))
		f.sentAt, f.statusAt = now, now.Add(statusPeriod)
	}
	if out.Feedback != nil {
		f.feedback.Publish(out.Feedback)
	}
}
