//go:build !linux

package kubetest

import "syscall"

// endWithThread has no means to do so outside Linux.
func endWithThread() *syscall.SysProcAttr { return nil }
