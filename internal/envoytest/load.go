package envoytest

import (
	"fmt"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	loadConnections = 4
	// loadPause leaves a small machine time for the change that is being tested.
	loadPause = time.Millisecond
)

type load struct {
	request  Request
	stopping atomic.Bool

	mutex sync.Mutex
	sent  int
	// failures are counted by what went wrong.
	failures map[string]int
}

// UnderLoad repeats a request on a few kept-alive connections, from before change is
// called until after it ends. The test fails if a status is not 200 or a connection closes.
func UnderLoad(t testing.TB, address netip.AddrPort, request Request, change func()) {
	t.Helper()
	l := &load{request: request, failures: map[string]int{}}
	var senders sync.WaitGroup
	defer func() { // also when change ends the test
		t.Helper()
		l.stopping.Store(true)
		senders.Wait()
		t.Logf("sent %d requests to %s", l.sent, request.Host)
		for failure, count := range l.failures {
			t.Errorf("%d of them failed: %s", count, failure)
		}
	}()
	for range loadConnections {
		conn, err := Dial(t, address, nil)
		if err != nil {
			t.Fatal(err)
		}
		if l.send(conn) {
			senders.Go(func() { l.repeat(conn) })
		}
	}
	change()
}

func (l *load) repeat(conn *Conn) {
	// A draining connection is closed only after one more response.
	for afterStop := 0; afterStop < 2; time.Sleep(loadPause) {
		if l.stopping.Load() {
			afterStop++
		}
		if !l.send(conn) {
			return
		}
	}
}

func (l *load) send(conn *Conn) (open bool) {
	response, err := conn.Do(l.request)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.sent++
	switch {
	case err != nil:
		l.failures["the connection was lost: "+err.Error()]++
	case response.Status != http.StatusOK:
		l.failures[fmt.Sprintf("status %d %q", response.Status, response.Body)]++
	}
	return err == nil
}
