package kubetest

import (
	"fmt"
	"os"
	"sync"
	"testing"
)

// Shared is a server that the tests of a package start on first use. They keep to namespaces
// of their own, and do not stop it. The zero value is ready; TestMain calls Close.
type Shared struct {
	once   sync.Once
	server Server
	ready  bool
}

// Get returns the server once it is ready.
func (s *Shared) Get(t testing.TB) *Server {
	t.Helper()
	s.once.Do(func() {
		var err error
		s.server.dir, err = os.MkdirTemp("", "kubetest")
		must(t, err)
		s.server.start(t)
		s.ready = true
	})
	if !s.ready {
		t.Fatal("the shared API server failed to start in another test")
	}
	return &s.server
}

// Close ends the server, if it was started, and removes its files.
func (s *Shared) Close() {
	s.server.close()
	if err := os.RemoveAll(s.server.dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}
