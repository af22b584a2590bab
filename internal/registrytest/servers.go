package registrytest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// StartConsul runs $CONSUL as the datacenter "dc_1", until the test ends. It allows only requests with the token.
func StartConsul(t testing.TB, token string) netip.AddrPort {
	t.Helper()
	address := FreeAddress(t)
	config := fmt.Sprintf(`
		datacenter = "dc_1"
		node_name = "agent"
		disable_update_check = true
		connect { enabled = false }
		ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }
		primary_datacenter = "dc_1"
		acl { enabled = true, default_policy = "deny", tokens { master = %[4]q, agent = %[4]q } }`,
		address.Port(), envoytest.FreePort(t), envoytest.FreePort(t), token)
	Launch(t, func() bool {
		status, body := Call(t, http.MethodGet, "http://"+address.String()+"/v1/catalog/services?token="+token, "")
		return status == http.StatusOK && strings.Contains(body, "consul")
	}, tool(t, "CONSUL"), "agent", "-dev", "-bind", "127.0.0.1", "-client", "127.0.0.1", "-log-level", "warn", "-hcl", config)
	return address
}

// Call sends JSON and asks for it. The status is 0 if no reply comes, and the body then says why.
func Call(t testing.TB, method, url, content string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(content))
	must(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }() // it is read to its end
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(text)
}

// MustCall is [Call] that fails the test unless the request succeeds.
func MustCall(t testing.TB, method, url, content string) {
	t.Helper()
	if status, body := Call(t, method, url, content); status/100 != 2 {
		t.Fatalf("%s %s gave %d %s", method, url, status, body)
	}
}

// ZooKeeper is a real server, which keeps its data while it is stopped.
type ZooKeeper struct {
	Address netip.AddrPort
	Stop    func()
	config  string
}

// StartZooKeeper runs the jars in the folder $ZOOKEEPER_JARS until the test ends.
func StartZooKeeper(t testing.TB) *ZooKeeper {
	t.Helper()
	dir := t.TempDir()
	z := &ZooKeeper{Address: FreeAddress(t), config: filepath.Join(dir, "zoo.cfg")}
	must(t, os.WriteFile(z.config, fmt.Appendf(nil,
		"dataDir=%s\nclientPortAddress=127.0.0.1\nclientPort=%d\nadmin.enableServer=false\nforceSync=no\npreAllocSize=64\n",
		filepath.Join(dir, "data"), z.Address.Port()), 0o600))
	z.Resume(t)
	return z
}

// Resume starts it again, and returns once it serves.
func (z *ZooKeeper) Resume(t testing.TB) {
	t.Helper()
	z.Stop = Launch(t, z.isServing, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData",
		"-cp", filepath.Join(tool(t, "ZOOKEEPER_JARS"), "*"), "org.apache.zookeeper.server.ZooKeeperServerMain", z.config)
}

func (z *ZooKeeper) isServing() bool {
	conn, err := net.Dial("tcp", z.Address.String())
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	// Each failure shows as a missing reply.
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = io.WriteString(conn, "srvr")
	reply, _ := io.ReadAll(conn)
	return strings.Contains(string(reply), "Mode: standalone")
}
