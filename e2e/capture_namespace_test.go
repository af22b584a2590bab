//go:build e2e && linux

package e2e

import (
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// captureChildVariable marks the process that has a network namespace of its own.
const captureChildVariable = "XDSKIT_E2E_IN_NAMESPACE"

// captureInNamespace runs the body of a top-level test in a new process, whose network is
// only a loopback interface that also has all of 10.0.0.0/8.
func captureInNamespace(t *testing.T, body func(*testing.T)) {
	t.Helper()
	if os.Getenv(captureChildVariable) != "" {
		captureRaiseLoopback(t, netip.MustParseAddr("10.0.0.1"))
		body(t)
		return
	}
	self, err := os.Executable()
	must(t, err)
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$", "-test.v", "-test.timeout=5m")
	child.Env = append(os.Environ(), captureChildVariable+"=1")
	child.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		child.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		child.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		child.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	output, err := child.CombinedOutput()
	if child.Process == nil {
		t.Fatalf("this test needs a network namespace, so root or unprivileged user namespaces: %v", err)
	}
	// Without the margin, "go test -json" would take the child's lines for this process's.
	t.Log("in the namespace:\n| " + strings.ReplaceAll(string(output), "\n", "\n| "))
	must(t, err)
}

// captureRaiseLoopback adds an address with the mask of its class. On loopback that makes
// the whole network local.
func captureRaiseLoopback(t *testing.T, address netip.Addr) {
	t.Helper()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	defer func() { _ = unix.Close(socket) }()

	flags, err := unix.NewIfreq("lo")
	must(t, err)
	must(t, unix.IoctlIfreq(socket, unix.SIOCGIFFLAGS, flags))
	if flags.Uint16()&unix.IFF_UP != 0 {
		t.Fatalf("this network is in use, and must not be changed; unset %s", captureChildVariable)
	}
	flags.SetUint16(flags.Uint16() | unix.IFF_UP)
	must(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, flags))

	alias, err := unix.NewIfreq("lo:pods")
	must(t, err)
	must(t, alias.SetInet4Addr(address.AsSlice()))
	must(t, unix.IoctlIfreq(socket, unix.SIOCSIFADDR, alias))
}
