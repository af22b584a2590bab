package ads

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// What one stream may ask for, far above what any proxy does.
const (
	maxTypes = 32
	maxNames = 1_000_000
)

var errStopping = status.Error(codes.Unavailable, "the server is stopping")

// A stream is one proxy's connection. One goroutine owns it, and after any event
// sends the next safe steps towards the newest entry. Others read only the atomics.
type stream struct {
	server    *Server
	transport transport
	client    Client
	log       *slog.Logger
	startedAt time.Time

	// subscriptions has the named ones first, whether or not the proxy has opened them.
	subscriptions                                                       []*subscription
	clusters, endpoints, secrets, extensions, scopes, listeners, routes *subscription
	// resumed says that the proxy brought resources from an earlier stream.
	resumed bool
	// warming says that it asked for endpoints before clusters, as Envoy does only
	// when it reconnects with a cluster that awaits them.
	warming bool

	latest *cache.Entry
	// routable is the newest entry whose clusters the proxy has, so whose listeners
	// and routes are safe to send.
	routable *cache.Entry
	// resolving is set while clusters without EDS await their ACK, which then sets resolvedAt.
	resolving  bool
	resolvedAt time.Time

	sent uint64
	// wakeAt is when a wait of the last step ends, or zero.
	wakeAt time.Time

	applied   atomic.Pointer[cache.Entry]
	rejecting atomic.Bool
}

type received struct {
	request
	err error
}

func (s *Server) handle(ctx context.Context, stop <-chan struct{}, t transport) error {
	requests := make(chan received)
	go func() {
		for err := error(nil); err == nil; {
			var r request
			r, err = t.receive()
			select {
			case requests <- received{r, err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	var first received
	select {
	case first = <-requests:
	case <-ctx.Done():
		return nil
	case <-stop:
		return errStopping
	}
	if first.err != nil {
		return ignoreEOF(first.err)
	}

	st, watch, err := s.open(ctx, t, first.request)
	if err != nil {
		s.config.Logger.Warn("refused a proxy", "node", clip(first.node.GetId()), "error", status.Convert(err).Message())
		return err
	}
	defer watch.Close()
	s.join(st)
	st.log.Info("proxy connected", "delta", st.client.Delta)
	notify(s.config.Callbacks.Connected, st.client)
	defer func() {
		s.leave(st)
		st.log.Info("proxy disconnected")
		notify(s.config.Callbacks.Disconnected, st.client)
	}()
	if err := st.receive(first.request); err != nil {
		return err
	}
	return ignoreEOF(st.run(ctx, stop, watch, requests))
}

func notify(callback func(Client), client Client) {
	if callback != nil {
		callback(client)
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// open binds a stream to one class for good, so later requests cannot claim another.
func (s *Server) open(ctx context.Context, t transport, first request) (*stream, *cache.Watch, error) {
	if first.node == nil {
		return nil, nil, status.Error(codes.InvalidArgument, "the first request has no node")
	}
	proxy, err := s.config.ProxyOf(ctx, first.node)
	if err == nil {
		err = proxy.Validate()
	}
	if err != nil {
		return nil, nil, status.Error(codes.InvalidArgument, err.Error())
	}
	client := Client{Proxy: proxy, NodeID: clip(first.node.Id), Delta: t.isDelta()}
	if err := s.config.admit(ctx, client); err != nil {
		return nil, nil, status.Error(codes.PermissionDenied, err.Error())
	}
	watch, err := s.cache.Watch(proxy)
	if err != nil {
		return nil, nil, status.Error(codes.ResourceExhausted, err.Error())
	}

	st := &stream{server: s, transport: t, startedAt: time.Now(), client: client}
	st.log = s.config.Logger.With("proxy", proxy.String(), "node", st.client.NodeID)
	st.clusters, st.endpoints, st.secrets = st.subscription(wire.ClusterType), st.subscription(wire.EndpointType), st.subscription(wire.SecretType)
	st.extensions, st.scopes = st.subscription(wire.ExtensionType), st.subscription(wire.ScopedRouteType)
	st.listeners, st.routes = st.subscription(wire.ListenerType), st.subscription(wire.RouteType)
	return st, watch, nil
}

func (st *stream) run(ctx context.Context, stop <-chan struct{}, watch *cache.Watch, requests <-chan received) error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for {
		alarm.Stop()
		if entry, ok := watch.Current(); ok {
			st.follow(entry)
		}
		st.wakeAt = time.Time{}
		if st.latest != nil {
			if err := st.step(time.Now()); err != nil {
				return err
			}
		}
		if !st.wakeAt.IsZero() {
			alarm.Reset(time.Until(st.wakeAt))
		}
		select {
		case r := <-requests:
			if r.err != nil {
				return r.err
			}
			if err := st.receive(r.request); err != nil {
				return err
			}
		case <-watch.Changed():
		case <-alarm.C:
		case <-ctx.Done():
			return nil
		case <-stop:
			return errStopping
		}
	}
}

func (st *stream) follow(entry *cache.Entry) {
	hasListeners := func(v *cache.Entry) bool { return st.listeners.table(v).Len() > 0 }
	if !hasListeners(entry) && (st.latest == nil || hasListeners(st.latest)) {
		st.log.Warn("the proxy has no listeners; check its name, and the problems of its gateway")
	}
	st.latest = entry
}

// waitUntil reports whether a deadline is still ahead, and has the stream woken at it.
func (st *stream) waitUntil(now, deadline time.Time) bool {
	if !now.Before(deadline) {
		return false
	}
	if st.wakeAt.IsZero() || deadline.Before(st.wakeAt) {
		st.wakeAt = deadline
	}
	return true
}

func (st *stream) subscription(typeURL string) *subscription {
	if at := slices.IndexFunc(st.subscriptions, func(s *subscription) bool { return s.typeURL == typeURL }); at >= 0 {
		return st.subscriptions[at]
	}
	added := newSubscription(typeURL, st.client.Delta)
	st.subscriptions = append(st.subscriptions, added)
	return added
}

func (st *stream) receive(r request) error {
	if r.typeURL == "" {
		return status.Error(codes.InvalidArgument, "a request has no type_url")
	}
	s := st.subscription(r.typeURL)
	if s.opened { // a first request may carry a nonce of an earlier stream
		st.answered(s, r)
	} else if s == st.endpoints && !st.clusters.opened {
		st.warming = true
	}
	s.update(r)
	st.resumed = st.resumed || s.resumed != nil
	// grpc-go takes a stream without a response for a failure, and waits longer after each.
	// It also keeps a type's version when it forgets a resource.
	if s.resumed != nil && st.client.Proxy.Kind == model.GRPC {
		s.resumed.heldVersion = ""
	}
	if len(st.subscriptions) > maxTypes || len(s.names) > maxNames {
		return status.Errorf(codes.ResourceExhausted, "a stream may ask for %d types, and %d names of each", maxTypes, maxNames)
	}
	return nil
}

// flush sends a subscription's next response, if one is due, and returns the names it changes.
func (st *stream) flush(s *subscription, now time.Time) ([]string, error) {
	r, changed, due := s.next()
	if !due {
		return nil, nil
	}
	st.sent++
	r.nonce = strconv.FormatUint(st.sent, 10)
	s.nonce, s.sentAt = r.nonce, now
	if err := st.transport.send(r); err != nil {
		return nil, err
	}
	push := Push{TypeURL: s.typeURL, Resources: len(r.resources), Removed: len(r.removed)}
	for _, resource := range r.resources {
		push.Bytes += len(resource.Encoded())
	}
	st.log.Debug("sent a response", "type", s.typeURL, "resources", push.Resources, "removed", push.Removed, "bytes", push.Bytes)
	if sent := st.server.config.Callbacks.Sent; sent != nil {
		sent(st.client, push)
	}
	return changed, nil
}
