package realros_test

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/realros"
)

func TestRoslaunchJoinsAndTheMasterEndsWithTheTest(t *testing.T) {
	var master *url.URL
	t.Run("graph", func(t *testing.T) {
		core := realros.Start(t)
		master, _ = url.Parse(core.URI)
		file := filepath.Join(core.Home, "a.launch")
		if err := os.WriteFile(file, []byte(`<launch><param name="a" value="launched"/></launch>`), 0o600); err != nil {
			t.Fatal(err)
		}
		core.Run("roslaunch", file)
		if got := core.Run("rosparam", "get", "a"); !strings.Contains(got, "launched") {
			t.Errorf("got %q", got)
		}
	})
	if master == nil {
		t.Skip("ROS is not installed")
	}
	realros.Eventually(t, "the master's port to close", func() bool {
		conn, err := net.Dial("tcp", master.Host)
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
}
