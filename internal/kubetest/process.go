package kubetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

type process struct {
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
}

// binary fails the test without $KUBE_BIN, since a skipped test would pass unnoticed.
func binary(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("KUBE_BIN")
	path, err := exec.LookPath(filepath.Join(dir, name))
	if dir == "" || err != nil {
		t.Fatalf(`set KUBE_BIN to a folder that has %s, or run "make test"`, name)
	}
	return path
}

func launch(t testing.TB, dir, name string, flags ...string) *process {
	t.Helper()
	p := &process{cmd: exec.Command(binary(t, name), flags...), logPath: filepath.Join(dir, name+".log"), exited: make(chan struct{})}
	log, err := os.Create(p.logPath)
	must(t, err)
	defer func() { _ = log.Close() }() // the process has its own descriptor
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = log, log, endWithThread()
	started := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer close(p.exited)
		started <- p.cmd.Start()
		_ = p.cmd.Wait() // being killed is its normal end
	}()
	must(t, <-started)
	return p
}

func (p *process) kill() {
	if p != nil {
		_ = p.cmd.Process.Kill() // it may have ended already
		<-p.exited
	}
}

func (p *process) mustBeRunning(t testing.TB) {
	t.Helper()
	select {
	case <-p.exited:
		log, err := os.ReadFile(p.logPath)
		must(t, err)
		t.Fatalf("%s ended with %v. Its log ends:\n%s", p.cmd.Path, p.cmd.ProcessState, log[max(0, len(log)-1500):])
	default:
	}
}
