// Package ros is a small ROS 1 client: topics, services, parameters, names, /rosout and sim time.
//
// A Node outlasts what is around it. It waits for an absent master, registers again with a restarted
// one, and dials lost publishers again. A subscriber that stops reading loses its oldest messages and
// delays nobody else. All methods may be called concurrently.
//
// ROS 1 has no authentication. A node listens on loopback alone if its advertised host is loopback,
// and otherwise on every interface.
package ros
