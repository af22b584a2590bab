// Package consul reads a Consul datacenter for package registry. Start with [New].
package consul

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hashicorp/consul/api"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/web"
)

const (
	// minPause lies between two readings, however busy the catalog.
	minPause = 100 * time.Millisecond
	// maxWait is the longest that Consul lets a query block.
	maxWait = 10 * time.Minute
)

// New returns a client that watches for the instances that pass their checks. A service's host is
// "SERVICE.DATACENTER.consul", with "-" for each "_". It takes nothing from CONSUL_ variables.
func New(settings registry.Consul) registry.Client {
	settings.Timeout = cmp.Or(settings.Timeout, registry.DefaultTimeout)
	settings.Interval = cmp.Or(settings.Interval, registry.DefaultInterval)
	return client{settings}
}

// A client embeds its settings, and so prints without the token.
type client struct{ registry.Consul }

// Watch blocks on two queries, for any registration and any check, and then reads every service.
// One for each service would pass the 200 connections that an agent allows a client.
func (c client) Watch(ctx context.Context, report func([]registry.Service)) error {
	if c.Datacenter == "" {
		return errors.New("no datacenter is named")
	}
	transport := web.NewTransport()
	defer transport.CloseIdleConnections()
	// With no token, the library would look for one in the environment, and in a file.
	library, err := api.NewClient(&api.Config{
		Address: c.Address, Scheme: "http", Datacenter: c.Datacenter, Token: "replaced",
		HttpClient: &http.Client{Transport: ownCredentials{transport, c.Token}},
	})
	if err != nil {
		return err
	}
	a := agent{c, library}
	for {
		began := time.Now()
		seen, services, err := a.read(ctx)
		if err != nil {
			return err
		}
		report(services)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(minPause, min(2*time.Since(began), c.Interval))): // a large catalog is read a third of the time
		}
		if err := a.awaitChange(ctx, seen); err != nil {
			return err
		}
	}
}

// ownCredentials replaces what the library took from the environment, which is meant for another server.
type ownCredentials struct {
	next  http.RoundTripper
	token string
}

func (o ownCredentials) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header = http.Header{}
	if o.token != "" {
		request.Header.Set("X-Consul-Token", o.token)
	}
	query := request.URL.Query()
	query.Del("ns")
	query.Del("partition")
	request.URL.RawQuery = query.Encode()
	return o.next.RoundTrip(request)
}
