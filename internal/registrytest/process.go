package registrytest

import (
	"context"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// Launch runs a server until stop is called or the test ends, and returns once it is ready.
// A test that fails prints the end of its log.
func Launch(t testing.TB, isReady func() bool, program string, args ...string) (stop func()) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer func() { _ = log.Close() }() // the process has its own descriptor
	ctx, kill := context.WithCancel(t.Context())
	cmd, exited := exec.CommandContext(ctx, program, args...), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	t.Cleanup(kill)
	must(t, cmd.Start())
	go func() {
		defer close(exited)
		_ = cmd.Wait() // being killed is its normal end
	}()
	t.Cleanup(func() {
		<-exited // the test's context ends before its cleanups run
		if text, err := os.ReadFile(log.Name()); err == nil && t.Failed() {
			t.Logf("the log of %s ends:\n%s", program, text[max(0, len(text)-2000):])
		}
	})
	// A Java server on a busy machine can outlast the patience of one wait.
	for deadline := time.Now().Add(3 * time.Minute); !isReady(); {
		select {
		case <-exited:
			t.Fatalf("%s ended at start-up: %v", program, cmd.ProcessState)
		case <-time.After(50 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s never became ready", program)
		}
	}
	return func() { kill(); <-exited }
}

// FreeAddress returns one on loopback that a server can bind.
func FreeAddress(t testing.TB) netip.AddrPort {
	t.Helper()
	return netip.AddrPortFrom(envoytest.Loopback(), envoytest.FreePort(t))
}

// tool fails the test without the variable, since a skipped test would pass unnoticed.
func tool(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf(`set %s as docs/testing.md says, or run "make test": %v`, variable, err)
	}
	return path
}
