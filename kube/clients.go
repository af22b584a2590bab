package kube

import (
	"cmp"
	"context"
	"net/http"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// apiClients read one cluster, over the same connections.
type apiClients struct {
	dynamic   dynamic.Interface
	metadata  metadata.Interface
	config    *rest.Config
	transport http.RoundTripper
}

func newAPIClients(config *rest.Config) (api apiClients, err error) {
	config = rest.CopyConfig(config)
	config.Timeout = 0 // it would cut watches short
	config.UserAgent = cmp.Or(config.UserAgent, rest.DefaultKubernetesUserAgent())
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.QPS, config.Burst = cmp.Or(config.QPS, 50), cmp.Or(config.Burst, 200) // the default of 5 a second would slow a start
	api.config = config
	if api.transport, err = rest.TransportFor(config); err != nil {
		return api, err
	}
	client := &http.Client{Transport: api.transport}
	if api.dynamic, err = dynamic.NewForConfigAndClient(config, client); err != nil {
		return api, err
	}
	api.metadata, err = metadata.NewForConfigAndClient(config, client)
	return api, err
}

// discovery returns a client whose requests end with ctx, since its methods take no context.
func (a apiClients) discovery(ctx context.Context) (*discovery.DiscoveryClient, error) {
	return discovery.NewDiscoveryClientForConfigAndClient(a.config, &http.Client{Transport: boundTransport{ctx, a.transport}})
}

type boundTransport struct {
	ctx  context.Context
	next http.RoundTripper
}

func (b boundTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return b.next.RoundTrip(request.WithContext(b.ctx))
}
