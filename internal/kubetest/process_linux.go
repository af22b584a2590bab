package kubetest

import "syscall"

// endWithThread leaves no server behind a test binary that times out or is killed.
func endWithThread() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
