package ros

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"gridstar/ros/param"
)

// NodeConf describes a node. NewNode does not read the environment: ParseArgs does.
type NodeConf struct {
	// Name is the base name, such as "planner". It is required.
	Name string
	// Namespace defaults to "/".
	Namespace string
	// MasterURI defaults to http://localhost:11311.
	MasterURI string
	// Host is the name or address that peers are told to dial, verbatim. It defaults to the machine's name.
	Host string
	// Remaps apply to topics, services and parameters.
	Remaps []Remap
	// Params are written below the node's private namespace at the start, leaf by leaf.
	Params param.Dict
	// Logger receives what Node.Logger is given, and the client's own warnings. By default only /rosout does.
	Logger *slog.Logger
	// OnClock, if set, is called under sim time for each /clock message, after Now has taken its
	// value. It may be called before NewNode returns.
	OnClock func(time.Time)
	// OnPanic, if set, is told of a panic in one of the node's goroutines or callbacks, which then does not end
	// the program. The node is no longer whole: publish what must be said, and close it.
	OnPanic func(error)
}

// SplitArgs separates the arguments of the form name:=value from the others, keeping their order.
func SplitArgs(args []string) (rosArgs, rest []string) {
	for _, arg := range args {
		if name, _, ok := strings.Cut(arg, ":="); ok && validName.MatchString(name) {
			rosArgs = append(rosArgs, arg)
		} else {
			rest = append(rest, arg)
		}
	}
	return rosArgs, rest
}

// ParseArgs reads what roslaunch and rosrun pass to a node: the arguments from:=to, _param:=value,
// __name, __ns, __master, __hostname and __ip, and behind them the variables ROS_NAMESPACE,
// ROS_MASTER_URI, ROS_HOSTNAME and ROS_IP from getenv, which is usually os.Getenv.
func ParseArgs(defaultName string, rosArgs []string, getenv func(string) string) (NodeConf, error) {
	var conf NodeConf
	special := map[string]string{}
	for _, arg := range rosArgs {
		name, value, ok := strings.Cut(arg, ":=")
		switch {
		case !ok || name == "_":
			return NodeConf{}, fmt.Errorf("argument %q is neither from:=to nor _param:=value", arg)
		case strings.HasPrefix(name, "__"):
			special[name] = value
		case strings.HasPrefix(name, "_"):
			conf.Params = conf.Params.With(name[1:], param.Parse(value))
		default:
			conf.Remaps = append(conf.Remaps, Remap{From: name, To: value})
		}
	}
	conf.Name = cmp.Or(special["__name"], defaultName)
	conf.Namespace = cmp.Or(special["__ns"], getenv("ROS_NAMESPACE"))
	conf.MasterURI = strings.TrimSpace(cmp.Or(special["__master"], getenv("ROS_MASTER_URI")))
	conf.Host = strings.TrimSpace(cmp.Or(special["__hostname"], special["__ip"], getenv("ROS_HOSTNAME"), getenv("ROS_IP")))
	_, err := conf.Resolver()
	return conf, err
}

// Resolver returns the names that a node with this configuration would use.
func (c NodeConf) Resolver() (*Resolver, error) {
	return NewResolver(c.Namespace, c.Name, c.Remaps)
}

// withDefaults fills in and checks all but the names.
func (c NodeConf) withDefaults() (NodeConf, error) {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.MasterURI = cmp.Or(c.MasterURI, "http://localhost:11311")
	if u, err := url.Parse(c.MasterURI); err != nil || u.Scheme != "http" || u.Hostname() == "" || u.Port() == "" {
		return c, fmt.Errorf("ROS_MASTER_URI %q must look like http://host:11311", c.MasterURI)
	}
	if strings.ContainsAny(c.Host, "/ ") || strings.Count(c.Host, ":") == 1 {
		return c, fmt.Errorf("ROS_HOSTNAME or ROS_IP %q must be a bare host name or address", c.Host)
	}
	var err error
	if c.Host == "" {
		c.Host, err = os.Hostname()
	}
	return c, err
}
