package ros_test

import (
	"strings"
	"testing"

	"gridstar/ros"
	"gridstar/ros/param"
)

func environment(vars map[string]string) func(string) string {
	return func(key string) string { return vars[key] }
}

func TestResolve(t *testing.T) {
	r := must(ros.NewResolver("robot1/", "p", []ros.Remap{
		{"map", "first"}, {"/robot1/map", "/site_map"}, {"a", "b"}, {"b", "c"}, {"~plan", "route"},
	}))
	equal(t, r.Name(), "/robot1/p")
	for name, want := range map[string]string{
		"map": "/site_map", "map/": "/site_map", "/map": "/map", "map/more": "/robot1/map/more", "a": "/robot1/b",
		"~plan": "/robot1/route", "~": "/robot1/p", "~/x": "/robot1/p/x", "//x//y": "/x/y",
	} {
		equal(t, r.Resolve(name), want)
	}
}

func TestArguments(t *testing.T) {
	rosArgs, rest := ros.SplitArgs([]string{
		"--set", "frame=a:=b", "map:=/m", "--config=x:=y", "__name:=p", "_r:=1", "_deep/list:=[1, 2.5]", "__log:=/a b.log", "file",
	})
	equal(t, rest, []string{"--set", "frame=a:=b", "--config=x:=y", "file"})
	env := environment(map[string]string{"ROS_NAMESPACE": "robot1", "ROS_IP": "127.0.0.1", "ROS_HOSTNAME": "localhost", "ROS_MASTER_URI": "http://localhost:1"})
	equal(t, must(ros.ParseArgs("planner", rosArgs, env)), ros.NodeConf{
		Name: "p", Namespace: "robot1", Host: "localhost", MasterURI: "http://localhost:1", Remaps: []ros.Remap{{"map", "/m"}},
		Params: param.Dict{"r": param.Int(1), "deep": param.Dict{"list": param.List{param.Int(1), param.Float(2.5)}}},
	})
	equal(t, must(ros.ParseArgs("planner", []string{"__ns:=/other", "__ip:=127.0.0.2", "__master:=http://localhost:2"}, env)),
		ros.NodeConf{Name: "planner", Namespace: "/other", Host: "127.0.0.2", MasterURI: "http://localhost:2"})
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for arg, cause := range map[string]string{
		"__name:=a/b": "node name", "__ns:=a b": "namespace", "map:=": "remap map:=", "_:=1": "neither",
		"__master:=localhost:11311": "ROS_MASTER_URI", "__ip:=127.0.0.1:80": "ROS_IP",
	} {
		conf, err := ros.ParseArgs("n", []string{arg}, environment(map[string]string{"ROS_MASTER_URI": startMaster(t, 0).URI(), "ROS_IP": "127.0.0.1"}))
		if err == nil {
			_, err = ros.NewNode(t.Context(), conf)
		}
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want an error about %s", arg, err, cause)
		}
	}
}
