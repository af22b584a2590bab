// Package kubeclient is what readers and writers of a Kubernetes cluster share: its clients,
// the discovery of its kinds, and a reflector that keeps no copy.
package kubeclient

import (
	"cmp"
	"context"
	"net/http"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// Clients read one cluster, over the same connections.
type Clients struct {
	Dynamic   dynamic.Interface
	Metadata  metadata.Interface
	config    *rest.Config
	transport http.RoundTripper
}

// New does not contact the cluster.
func New(config *rest.Config) (api Clients, err error) {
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
	if api.Dynamic, err = dynamic.NewForConfigAndClient(config, client); err != nil {
		return api, err
	}
	api.Metadata, err = metadata.NewForConfigAndClient(config, client)
	return api, err
}

// discovery returns a client whose requests end with ctx, since its methods take no context.
func (a Clients) discovery(ctx context.Context) (*discovery.DiscoveryClient, error) {
	return discovery.NewDiscoveryClientForConfigAndClient(a.config, &http.Client{Transport: boundTransport{ctx, a.transport}})
}

type boundTransport struct {
	ctx  context.Context
	next http.RoundTripper
}

func (b boundTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return b.next.RoundTrip(request.WithContext(b.ctx))
}
