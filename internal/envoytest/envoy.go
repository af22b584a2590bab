// Package envoytest runs a real Envoy in tests, with backends behind it and a
// client in front. All of it is on loopback and needs no privileges. Start with
// [Start].
package envoytest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	"google.golang.org/protobuf/encoding/protojson"
)

const anyAdminPort = `admin: {address: {socket_address: {address: 127.0.0.1, port_value: 0}}}`

// Envoy is a running proxy. Its methods are safe for concurrent use.
type Envoy struct {
	// Admin is the address of its admin interface.
	Admin   netip.AddrPort
	logPath string
	pid     int
}

// Binary returns the path in $ENVOY. Without one the test fails, since a skipped
// test would pass unnoticed.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath(os.Getenv("ENVOY"))
	if err != nil {
		t.Fatalf(`set ENVOY to the path of an Envoy binary, or run "make test": %v`, err)
	}
	return path
}

// Start is [StartJSON] for a message.
func Start(t testing.TB, bootstrap *bootstrapv3.Bootstrap, flags ...string) *Envoy {
	t.Helper()
	return StartJSON(t, marshal(t, bootstrap), flags...)
}

// StartJSON runs Envoy with one worker until the test ends, and returns once its
// first listeners serve. A bootstrap with no admin interface is given one. A test
// that fails prints the end of the log.
func StartJSON(t testing.TB, bootstrap []byte, flags ...string) *Envoy {
	t.Helper()
	return start(t, bootstrap, flags, func(e *Envoy) bool { return e.ready(t) })
}

// StartUnready is [StartJSON] for a proxy that may never get its listeners. It returns
// once the admin interface is bound.
func StartUnready(t testing.TB, bootstrap []byte, flags ...string) *Envoy {
	t.Helper()
	return start(t, bootstrap, flags, func(*Envoy) bool { return true })
}

func start(t testing.TB, bootstrap []byte, flags []string, started func(*Envoy) bool) *Envoy {
	t.Helper()
	dir := t.TempDir()
	adminPath := filepath.Join(dir, "admin")
	cmd := command(t, bootstrap, flags)
	cmd.Args = append(cmd.Args, "--admin-address-path", adminPath)
	if !hasAdmin(t, bootstrap) {
		cmd.Args = append(cmd.Args, "--config-yaml", anyAdminPort)
	}
	envoy := &Envoy{logPath: filepath.Join(dir, "log")}
	exited := envoy.launch(t, cmd)
	Eventually(t, "Envoy is ready", func() bool {
		select {
		case <-exited:
			t.Fatalf("Envoy ended at start-up: %v", cmd.ProcessState)
		default:
		}
		written, _ := os.ReadFile(adminPath) // missing or empty until Envoy has bound it
		envoy.Admin, _ = netip.ParseAddrPort(string(written))
		return envoy.Admin.IsValid() && started(envoy)
	})
	return envoy
}

// ready takes an error for "not yet": if Envoy is about to exit, its log says more.
func (e *Envoy) ready(t testing.TB) bool {
	conn, err := Dial(t, e.Admin, nil)
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	response, err := conn.Do(Request{Host: "admin", Target: "/ready"})
	return err == nil && response.Status == http.StatusOK
}

func (e *Envoy) launch(t testing.TB, cmd *exec.Cmd) (exited <-chan struct{}) {
	t.Helper()
	log, err := os.Create(e.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }() // the process has its own descriptor
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e.pid = cmd.Process.Pid
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = cmd.Wait() // being killed is its normal end
	}()
	t.Cleanup(func() {
		<-done // the test's context ends before its cleanups run
		if t.Failed() {
			t.Logf("Envoy's log ends:\n%s", tail(e.Log(t)))
		}
	})
	return done
}

// ResidentBytes returns the memory that Linux has given the process.
func (e *Envoy) ResidentBytes(t testing.TB) int {
	t.Helper()
	var size, resident int
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", e.pid))
	if _, scanErr := fmt.Sscan(string(text), &size, &resident); err != nil || scanErr != nil {
		t.Fatal(err, scanErr)
	}
	return resident * os.Getpagesize()
}

// Log returns what Envoy has written to its standard output and error so far.
func (e *Envoy) Log(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(e.logPath)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Validate is [ValidateJSON] for a message.
func Validate(t testing.TB, bootstrap *bootstrapv3.Bootstrap, flags ...string) error {
	t.Helper()
	return ValidateJSON(t, marshal(t, bootstrap), flags...)
}

// ValidateJSON returns why Envoy refuses a bootstrap, if it does. It opens no port.
func ValidateJSON(t testing.TB, bootstrap []byte, flags ...string) error {
	t.Helper()
	cmd := command(t, bootstrap, flags)
	cmd.Args = append(cmd.Args, "--mode", "validate")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, tail(string(output)))
	}
	return nil
}

func command(t testing.TB, bootstrap []byte, flags []string) *exec.Cmd {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bootstrap.json")
	if err := os.WriteFile(path, bootstrap, 0o600); err != nil {
		t.Fatal(err)
	}
	args := append([]string{"-c", path, "--concurrency", "1", "--disable-hot-restart"}, flags...)
	if !slices.Contains(flags, "-l") && !slices.Contains(flags, "--log-level") {
		args = append(args, "--log-level", "warn")
	}
	return exec.CommandContext(t.Context(), Binary(t), args...)
}

func marshal(t testing.TB, bootstrap *bootstrapv3.Bootstrap) []byte {
	t.Helper()
	text, err := protojson.Marshal(bootstrap)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func hasAdmin(t testing.TB, bootstrap []byte) bool {
	t.Helper()
	var fields struct{ Admin *struct{} }
	if err := json.Unmarshal(bootstrap, &fields); err != nil {
		t.Fatalf("reading the bootstrap: %v", err)
	}
	return fields.Admin != nil
}

// tail keeps the end of a log, since Envoy prints a whole bootstrap that it refuses.
func tail(log string) string {
	const most = 1500
	return strings.TrimSpace(log[max(0, len(log)-most):])
}
