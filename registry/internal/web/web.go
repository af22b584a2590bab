// Package web is the HTTP that registries' clients share. Its errors quote neither a query nor
// a reply, since either may hold a credential.
package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/record"
)

// concurrency is how many services are read at once.
const concurrency = 8

// ErrGarbled is wrapped by the errors about a reply's content.
var ErrGarbled = errors.New("the reply is garbled")

// ErrAddress stands for the error of making a request, which would quote its URL.
var ErrAddress = errors.New("its address is not HOST:PORT")

// Status is the error for any status but 200. So no redirect leads a credential elsewhere.
type Status int

func (s Status) Error() string {
	return fmt.Sprintf("it answers %d %s", int(s), http.StatusText(int(s)))
}

// Transport takes no proxy from the environment. The caller closes its idle connections.
type Transport struct{ *http.Transport }

// NewTransport returns one with connections of its own.
func NewTransport() Transport {
	return Transport{&http.Transport{MaxIdleConnsPerHost: concurrency, MaxResponseHeaderBytes: 1 << 20}}
}

// RoundTrip returns only a response with the status 200, whose body ends in an error past [record.MaxReplyBytes].
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close() // the status says all
		return nil, Status(response.StatusCode)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, record.MaxReplyBytes)
	return response, nil
}

// JSON sends a request, and decodes the reply into what reply points to.
func JSON[Reply any](t Transport, request *http.Request, timeout time.Duration, reply *Reply) error {
	return Within(request.Context(), timeout, func(ctx context.Context) error {
		request.Header.Set("Accept", "application/json")
		response, err := t.RoundTrip(request.WithContext(ctx))
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }() // it has been read, or has failed
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return err
		}
		return json.Unmarshal(body, reply)
	})
}

// Within gives one exchange a time limit, and makes its error fit for a problem.
func Within(ctx context.Context, timeout time.Duration, exchange func(context.Context) error) error {
	timeout = cmp.Or(timeout, registry.DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := exchange(ctx)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("it has not answered in %s", timeout)
	case is[*http.MaxBytesError](err):
		return fmt.Errorf("%w: it is larger than %d MiB", ErrGarbled, record.MaxReplyBytes>>20)
	case is[*json.SyntaxError](err), is[*json.UnmarshalTypeError](err):
		return fmt.Errorf("%w: it is not the JSON that was expected", ErrGarbled)
	case is[Status](err), is[*net.OpError](err), errors.Is(err, ErrGarbled):
		return err
	}
	return errors.New("it has given no complete HTTP reply") // net/http quotes what it cannot parse
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// ReadEach reads some services side by side. One whose reply is refused or garbled gets that for its Err.
// Any other error is taken for the whole registry's, since waiting for each would take too long.
func ReadEach[Name any](ctx context.Context, names []Name, read func(context.Context, Name) (registry.Service, error)) ([]registry.Service, error) {
	services := make([]registry.Service, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, name := range names {
		group.Go(func() (err error) {
			if services[i], err = read(ctx, name); is[Status](err) || errors.Is(err, ErrGarbled) {
				services[i].Err, err = err, nil
			}
			return err
		})
	}
	return services, group.Wait()
}

// Poll is the Watch of a registry that tells of no changes.
func Poll(ctx context.Context, interval time.Duration, report func([]registry.Service), read func(context.Context) ([]registry.Service, error)) error {
	for {
		services, err := read(ctx)
		if err != nil {
			return err
		}
		report(services)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(cmp.Or(interval, registry.DefaultInterval)):
		}
	}
}
