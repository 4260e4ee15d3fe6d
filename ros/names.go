package ros

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"gridstar/ros/internal/graph"
)

var validName = regexp.MustCompile(`^(~|~?[\w/][\w/.-]*)$`)

// Remap makes a node use one name in place of another, as the argument from:=to does.
type Remap struct{ From, To string }

// Resolver turns a node's names into global ones. It uses no network.
type Resolver struct {
	node   string
	remaps map[string]string
}

// NewResolver returns the resolver of the node with a base name such as "planner". The namespace
// may be empty or lack its leading slash. Of two remaps of one name, the later wins.
func NewResolver(namespace, name string, remaps []Remap) (*Resolver, error) {
	if !validName.MatchString(name) || strings.ContainsAny(name, "/~") {
		return nil, fmt.Errorf("node name %q must be letters, digits and underscores, without a namespace", name)
	}
	if !validName.MatchString("/" + namespace) {
		return nil, fmt.Errorf("namespace %q must be letters, digits, underscores and slashes", namespace)
	}
	r := &Resolver{node: path.Join("/", namespace, name), remaps: map[string]string{}}
	for _, remap := range remaps {
		for _, side := range []string{remap.From, remap.To} {
			if err := checkName(side); err != nil {
				return nil, fmt.Errorf("remap %s:=%s: %w", remap.From, remap.To, err)
			}
		}
		r.remaps[graph.Resolve(r.node, remap.From)] = graph.Resolve(r.node, remap.To)
	}
	return r, nil
}

// Name returns the node's global name, such as /robot1/planner.
func (r *Resolver) Name() string { return r.node }

// Resolve makes a relative or ~private name global, then applies at most one remap to the whole of it.
func (r *Resolver) Resolve(name string) string {
	global := graph.Resolve(r.node, name)
	if to, ok := r.remaps[global]; ok {
		return to
	}
	return global
}

func (r *Resolver) resolveChecked(name string) (string, error) {
	return r.Resolve(name), checkName(name)
}

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q is not a ROS name: use letters, digits, underscores and slashes", name)
	}
	return nil
}
