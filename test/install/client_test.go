package install_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/prereq"
)

// The scenarios of clients/cpp/test, under the address, leak and undefined behaviour sanitizers.
func TestCppClient(t *testing.T) {
	t.Parallel()
	prereq.Programs(t, "cmake", "make", "g++", "timeout")
	checkout, build := builtCheckout(t), t.TempDir()
	run(t, build, "cmake", filepath.Join(checkout, "clients", "cpp", "test"))
	run(t, build, "make")
	program, binary := filepath.Join(build, "client_test"), filepath.Join(checkout, "bin", "gridstar")
	scenario := func(t *testing.T, name string, env ...string) {
		contains(t, run(t, t.TempDir(), append(append([]string{"timeout", "120", "env"}, env...), program, name)...), "passed")
	}
	names := strings.Split(strings.TrimSpace(run(t, build, program)), "\n")
	for _, name := range names {
		t.Run(name, func(t *testing.T) { scenario(t, name, "GRIDSTAR="+binary) })
	}

	prefix := t.TempDir()
	run(t, prefix, "install", "-D", binary, "lib/gridstar/gridstar")
	scenario(t, names[0], "-i", "PATH="+filepath.Dir(binary))
	scenario(t, names[0], "-i", "CMAKE_PREFIX_PATH=/absent:"+prefix)
	run(t, build, "install", "-D", binary, "gridstar/gridstar")
	scenario(t, names[0], "-i")
}
