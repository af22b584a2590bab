package zookeeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"time"

	"github.com/go-zookeeper/zk"
)

const (
	// sessionTimeout bounds how long a server that has gone silent passes for an idle one.
	sessionTimeout = 30 * time.Second
	// connectTimeout is shorter, since a server that is starting may take a connection and never answer it.
	connectTimeout = 5 * time.Second
)

// A tree is one session's copy of the nodes that it has read. Each is watched, and is read again
// only after it has changed.
type tree struct {
	conn    *zk.Conn
	close   func()
	fail    context.CancelCauseFunc
	timeout time.Duration

	knownChildren map[string][]string
	knownData     map[string][]byte

	// woken holds a signal when changed has paths.
	woken   chan struct{}
	mutex   sync.Mutex
	changed []string
}

// connect calls fail when the connection breaks. The library would go on trying in silence, and
// for ever against a server that has lost its data, so it is allowed just this one connection.
func connect(ctx context.Context, fail context.CancelCauseFunc, address string, timeout time.Duration) (*tree, error) {
	t := &tree{fail: fail, timeout: timeout, knownChildren: map[string][]string{}, knownData: map[string][]byte{}, woken: make(chan struct{}, 1)}
	defer t.watchdog(min(timeout, connectTimeout)).Stop()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	unused := make(chan net.Conn, 1)
	unused <- newCheckedConn(socket, fail)
	dial := func(string, string, time.Duration) (net.Conn, error) {
		select {
		case conn := <-unused:
			return conn, nil
		default:
			return nil, net.ErrClosed
		}
	}
	var events <-chan zk.Event
	t.conn, events, err = zk.Connect([]string{socket.RemoteAddr().String()}, sessionTimeout,
		zk.WithDialer(dial), zk.WithEventCallback(t.notice), zk.WithLogger(log.New(io.Discard, "", 0)))
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	t.close = sync.OnceFunc(func() {
		t.conn.Close()
		_ = socket.Close() // the library has, unless it still waits for a session
	})
	context.AfterFunc(ctx, t.close) // which ends a request that is under way
	for event := range events {
		if event.State == zk.StateHasSession {
			return t, nil
		}
	}
	return nil, context.Cause(ctx) // the events end only with the connection
}

func (t *tree) notice(event zk.Event) {
	if event.Type != zk.EventSession {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.changed = append(t.changed, event.Path)
		select {
		case t.woken <- struct{}{}:
		default:
		}
	} else if event.State == zk.StateDisconnected || event.State == zk.StateExpired {
		t.fail(errors.New("the connection is lost"))
	}
}

func (t *tree) awaitChange(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-t.woken:
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, path := range t.changed {
		delete(t.knownChildren, path)
		delete(t.knownData, path)
	}
	t.changed = nil
	return nil
}

// watchdog ends the session unless it is stopped in time.
func (t *tree) watchdog(limit time.Duration) *time.Timer {
	return time.AfterFunc(limit, func() { t.fail(fmt.Errorf("it has not answered in %s", limit)) })
}

// children returns none for a node that is missing, and watches for it.
func (t *tree) children(path string) ([]string, error) {
	if names, isKnown := t.knownChildren[path]; isKnown {
		return names, nil
	}
	defer t.watchdog(t.timeout).Stop()
	for {
		names, _, _, err := t.conn.ChildrenW(path)
		var hasAppeared bool
		if errors.Is(err, zk.ErrNoNode) {
			hasAppeared, _, _, err = t.conn.ExistsW(path)
		}
		if err != nil {
			return nil, err
		}
		if !hasAppeared {
			t.knownChildren[path] = names
			return names, nil
		}
	}
}

func (t *tree) data(path string) ([]byte, error) {
	if data, isKnown := t.knownData[path]; isKnown {
		return data, nil
	}
	defer t.watchdog(t.timeout).Stop()
	data, _, _, err := t.conn.GetW(path)
	if err == nil {
		t.knownData[path] = data
	}
	return data, err
}
