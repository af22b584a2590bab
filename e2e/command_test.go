//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

func TestQuickstart(t *testing.T) {
	t.Parallel()
	port := envoytest.FreePort(t)
	config := tempFile(t, "options.yaml", fmt.Appendf(nil, "listeners: {address: 127.0.0.1, portMap: {8080: %d}}", port))
	static := run(t, buildCommand(t), "translate", "-f", "../examples/quickstart", "-o", "bootstrap",
		"--config", config, "--resolve", "shop:80="+envoytest.StartBackend(t, "shop").Address.String())

	gateway{Envoy: envoytest.StartJSON(t, static), ports: map[uint16]uint16{8080: port}}.check(t, []exchange{
		{url: "http://shop.example.com:8080/api/items", backend: "shop", backendTarget: "/api/items"},
		{url: "http://shop.example.com:8080/", status: 404},
	})
}

func tempFile(t testing.TB, name string, content []byte) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func buildCommand(t *testing.T) (binary string) {
	t.Helper()
	binary = filepath.Join(t.TempDir(), "xdskit")
	run(t, "go", "build", "-buildvcs=false", raceFlag(), "-o", binary, "../cmd/xdskit")
	return binary
}

// raceFlag has the command share the test's compiled packages, which saves
// compiling them all again.
func raceFlag() string {
	info, ok := debug.ReadBuildInfo()
	return fmt.Sprint("-race=", ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
}

func run(t *testing.T, program string, args ...string) (stdout []byte) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = t.Output()
	stdout, err := cmd.Output()
	must(t, err)
	return stdout
}
