// Package realros runs a real roscore and the ROS tools for a test, on a free loopback port and with
// a ROS_HOME of their own. Everything that it starts ends with the test. It needs Linux.
//
// The core runs without the rosout aggregator, a roscpp node that would listen on every interface.
// /rosout works as any other topic; there is no /rosout_agg. Other roscpp programs, such as rosbag,
// open their XML-RPC port in the same way: a network namespace around the test run keeps them in.
package realros

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gridstar/test/prereq"
)

// Host is the address that every node in a test should advertise.
const Host = "127.0.0.1"

// Timeout bounds each wait. It is long because tests share slow machines.
const Timeout = 60 * time.Second

// coreLaunch stands in for /etc/ros/roscore.xml: the same parameters, and no node.
const coreLaunch = `<launch><group ns="/">
<param name="rosversion" command="rosversion roslaunch"/>
<param name="rosdistro" command="rosversion -d"/>
</group></launch>`

// Core is a ROS master and the environment of the programs that use it. Its methods fail the test
// that made it, so call them from that test's goroutine.
type Core struct {
	// URI is the ROS_MASTER_URI.
	URI string
	// Home is the ROS_HOME, a temporary folder.
	Home string

	tb     testing.TB
	port   string
	env    []string
	master *Process
}

// Start runs roscore and waits until it answers. It skips the test if ROS is not installed.
func Start(tb testing.TB) *Core {
	tb.Helper()
	c := New(tb)
	c.StartMaster()
	return c
}

// New is Start without the master, for tests in which it comes late.
func New(tb testing.TB) *Core {
	tb.Helper()
	prereq.Programs(tb, "roscore")
	c := Masterless(tb)
	c.port = c.reservePort()
	c.URI = "http://" + Host + ":" + c.port

	etc := filepath.Join(c.Home, "etc")
	c.check(os.Mkdir(etc, 0o700))
	c.check(os.WriteFile(filepath.Join(etc, "roscore.xml"), []byte(coreLaunch), 0o600))
	c.check(os.Symlink("/etc/ros/python_logging.conf", filepath.Join(etc, "python_logging.conf")))
	c.Setenv("ROS_MASTER_URI", c.URI)
	c.Setenv("ROS_IP", Host)
	c.Setenv("ROS_ETC_DIR", etc)
	c.Setenv("PATH", "/usr/bin:"+os.Getenv("PATH")) // Debian's Python is the one that has rospy
	c.Setenv("PYTHONUNBUFFERED", "1")
	return c
}

// Masterless returns only an environment to run programs in, as ROS 2 needs.
func Masterless(tb testing.TB) *Core {
	tb.Helper()
	if signal.Ignored(os.Interrupt) { // as in a shell's background job; children must not inherit that
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	c := &Core{tb: tb, Home: tb.TempDir()}
	c.env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "ROS_") })
	c.Setenv("ROS_HOME", c.Home)
	return c
}

// reservePort keeps a port for the whole test. The socket is bound but does not listen, so calls are
// refused, a master can take the port, and the system gives it to no one else while the master is away.
func (c *Core) reservePort() string {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	c.check(err)
	syscall.CloseOnExec(socket)
	c.tb.Cleanup(func() { _ = syscall.Close(socket) })
	c.check(syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	c.check(syscall.Bind(socket, &syscall.SockaddrInet4{Addr: netip.MustParseAddr(Host).As4()}))
	name, err := syscall.Getsockname(socket)
	c.check(err)
	address, _ := name.(*syscall.SockaddrInet4)
	return strconv.Itoa(address.Port)
}

// Setenv sets a variable for the programs started from now on.
func (c *Core) Setenv(key, value string) { c.env = append(c.env, key+"="+value) }

// Env returns the environment for a program of this graph. Of two equal keys the later counts, as in os/exec.
func (c *Core) Env() []string { return slices.Clone(c.env) }

// StartMaster runs a new, empty master on the same port and waits until it answers.
func (c *Core) StartMaster() {
	c.tb.Helper()
	c.master = c.Spawn("roscore", "-p", c.port)
	c.master.await("the master to answer", c.ready)
}

// StopMaster kills the master without warning.
func (c *Core) StopMaster() {
	c.tb.Helper()
	c.master.Kill()
	Eventually(c.tb, "the master's port to close", func() bool {
		conn, err := new(net.Dialer).DialContext(c.tb.Context(), "tcp", Host+":"+c.port)
		if err == nil {
			_ = conn.Close()
		}
		return err != nil
	})
}

// RestartMaster replaces the master by one that knows no nodes or parameters.
func (c *Core) RestartMaster() {
	c.tb.Helper()
	c.StopMaster()
	c.StartMaster()
}

// FreezeMaster suspends the master: it accepts connections and answers nothing.
func (c *Core) FreezeMaster() { c.master.Freeze() }

// ThawMaster undoes FreezeMaster.
func (c *Core) ThawMaster() { c.master.Thaw() }

// ready waits for /run_id, without which a roslaunch would race roscore to set it.
func (c *Core) ready() bool {
	const call = `<methodCall><methodName>hasParam</methodName><params>` +
		`<param><value>/test</value></param><param><value>/run_id</value></param></params></methodCall>`
	ctx, cancel := context.WithTimeout(c.tb.Context(), time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URI, strings.NewReader(call))
	c.check(err)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return err == nil && strings.Contains(string(body), "<boolean>1</boolean>")
}

// Run runs a program to its end and returns all that it printed. An exit status other than 0 fails the test.
func (c *Core) Run(program string, args ...string) string {
	c.tb.Helper()
	return c.Spawn(program, args...).Succeed()
}

// Python starts a script with the interpreter that has rospy.
func (c *Core) Python(script string, args ...string) *Process {
	c.tb.Helper()
	return c.Spawn("/usr/bin/python3", append([]string{"-c", script}, args...)...)
}

// Eventually polls a condition, and fails the test if it is still false after Timeout.
func Eventually(tb testing.TB, what string, condition func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Timeout); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("timed out waiting for " + what)
		}
	}
}

func (c *Core) check(err error) {
	c.tb.Helper()
	if err != nil {
		c.tb.Fatal(err)
	}
}
