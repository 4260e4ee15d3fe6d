package master_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gridstar/ros/master"
	"gridstar/test/realros"
)

func Example() {
	m, err := master.Start(context.Background(), master.Conf{})
	if err != nil {
		panic(err)
	}
	defer m.Close()
	fmt.Println(strings.HasPrefix(m.URI(), "http://127.0.0.1:"))
	// Output: true
}

// survey prints whether each call succeeded, and its value if so.
const survey = `
import os, xmlrpc.client
master = xmlrpc.client.ServerProxy(os.environ['ROS_MASTER_URI'])
api = os.environ['ROS_MASTER_URI'] + '/'
def show(method, *args, caller='/ns/node', order=lambda value: value):
    code, _, value = getattr(master, method)(caller, *args)
    print(method, repr(order(value)).replace(api, 'API') if code == 1 else 'failed')
show('setParam', '/', {})
show('setParam', 'a', {'b': 1, 'c': [2.5, 'x']})
show('setParam', '~own', True)
show('setParam', '/top/x', 'y')
for key in ['a', 'a/b', '/ns/a/b/c', '~own', '/none']:
    show('getParam', key)
    show('hasParam', key)
for key in ['own', 'a/missing', 'top', '/top/x', 'none']:
    show('searchParam', key)
show('deleteParam', 'a/b')
show('deleteParam', 'a/b')
show('getParamNames', order=sorted)
show('subscribeParam', api, '/none')
show('unsubscribeParam', api, '/none')
show('registerPublisher', 'out', 'std_msgs/Empty', api)
show('registerSubscriber', '/ns/out', '*', api)
show('registerSubscriber', '/in', 'std_msgs/Bool', api)
show('registerService', '~s', 'rosrpc://127.0.0.1:1', api)
show('lookupService', '/ns/node/s')
show('lookupNode', 'node')
show('getPublishedTopics', '')
show('getPublishedTopics', '/other')
show('getTopicTypes', order=sorted)
show('getSystemState', order=lambda state: [sorted(rows) for rows in state])
batch = xmlrpc.client.MultiCall(master)
batch.unregisterSubscriber('/ns/node', '/in', api)
batch.unregisterSubscriber('/ns/node', '/ns/out', api)
batch.unregisterPublisher('/ns/node', '/ns/out', api + 'other')
batch.unregisterPublisher('/ns/node', '/ns/out', api)
batch.unregisterService('/ns/node', '/ns/node/s', 'rosrpc://127.0.0.1:1')
print([value for _, _, value in batch()])
show('lookupNode', 'node')
`

func TestAnswersAsTheRealMasterDoes(t *testing.T) {
	core := realros.Start(t)
	want := core.Python(survey).Succeed()
	m, err := master.Start(t.Context(), master.Conf{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	core.Setenv("ROS_MASTER_URI", strings.TrimSuffix(m.URI(), "/"))
	if got := core.Python(survey).Succeed(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
