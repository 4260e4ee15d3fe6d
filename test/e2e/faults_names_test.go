package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/prereq"
	"gridstar/test/realros"
)

// nameSource is a module of the name service switch that, like avahi's, knows names which are in no file or DNS.
const nameSource = `
#include <netdb.h>
#include <nss.h>
#include <string.h>
#include <sys/socket.h>

enum nss_status _nss_robots_gethostbyname2_r(const char *name, int family, struct hostent *host, char *buffer, size_t size, int *error, int *host_error) {
	static char loopback[] = {127, 0, 0, 1}, *addresses[] = {loopback, NULL}, *aliases[] = {NULL};
	if (family != AF_INET || (strcmp(name, "robot.local") && strcmp(name, "peer.local"))) {
		*host_error = HOST_NOT_FOUND;
		return NSS_STATUS_NOTFOUND;
	}
	*host = (struct hostent){(char *)name, aliases, AF_INET, 4, addresses};
	return NSS_STATUS_SUCCESS;
}
`

// withNameSource runs a command with the module as its source of names, and with loopback as its only DNS server.
const withNameSource = `
echo 'hosts: files robots' > nsswitch.conf && mount --bind nsswitch.conf /etc/nsswitch.conf &&
echo 'nameserver 127.0.0.1' > resolv.conf && mount --bind resolv.conf /etc/resolv.conf &&
LD_LIBRARY_PATH=$PWD exec "$@"`

func TestAStaticBuildFindsMasterAndPeersByTheNameServiceSwitch(t *testing.T) {
	prereq.Programs(t, "gcc", "getent", "unshare", "mount")
	if err := exec.CommandContext(t.Context(), "unshare", "--mount", "true").Run(); err != nil {
		prereq.Missing(t, "a mount namespace needs root")
	}
	core := start(t)
	static := filepath.Join(core.Home, "gridstar")
	compile := exec.CommandContext(t.Context(), "go", "build", "-o", static, "../../cmd/gridstar")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	core.Run("sh", "-c", `printf %s "$0" | gcc -x c -shared -fPIC -o libnss_robots.so.2 -`, nameSource)

	master := "__master:=" + strings.Replace(core.URI, realros.Host, "robot.local", 1)
	core.Spawn("unshare", "--mount", "sh", "-c", withNameSource, "_", static, "node", master).Await("waiting: ")
	// The peer gives this name for both XML-RPC and TCPROS.
	core.Spawn(binary(), "serve-map", exampleMap(), "__hostname:=peer.local")
	robot := newPuppet(t, core).do("listen", "stand 1.5 1.5", "goal 2 9")
	robot.awaitPathTo(2, 9).joins(t, [2]float64{1.5, 1.5}, [2]float64{2, 9})
}
