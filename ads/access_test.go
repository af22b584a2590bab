package ads_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"testing"
	"testing/synctest"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

func secureListener(gateway string) model.Listener {
	return model.Listener{Gateway: gateway, Name: "https", Port: 443, Certificates: []listener.KeyPair{must(selfsigned.New("example.com"))}}
}

func TestStreamGetsOnlyItsOwnClassesSecrets(t *testing.T) {
	const own, foreign = "Listener/a/https/certificate/0", "Listener/b/https/certificate/0"
	byBothProtocols(t, func(w *world) {
		w.store(secureListener("a"), secureListener("b"))
		must(w.cache.Get(model.Proxy{Kind: model.Gateway, Name: "b"}))
		c := w.connect(model.Proxy{Kind: model.Gateway, Name: "a"})
		c.subscribe(sds, own, foreign)
		c.expect("SDS " + own + " -" + foreign + " | SDS " + own)
		c.ack(sds)

		c.proxy.Name = "b" // a later request claims to be the other
		c.subscribe(sds, "*")
		c.expect("SDS " + own)
	})
}

func TestBadNodeIsRefused(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.connect(model.Proxy{Kind: "unknown"})
		c.subscribe(cds)
		mustEqual(w, "code", codes.InvalidArgument, status.Code(c.failure()))
	})
}

func certificate(name string) tls.Certificate {
	pair := must(selfsigned.New(name))
	return must(tls.X509KeyPair(pair.Chain, pair.Key))
}

func trusting(c tls.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(c.Leaf)
	return pool
}

func TestIdentityDecidesWhichProxyAClientMayBe(t *testing.T) {
	for name, c := range map[string]struct {
		proxy     model.Proxy
		anonymous bool
		want      codes.Code
	}{
		"its own":               {proxy: model.Proxy{Kind: model.Gateway, Namespace: "infra", Name: "a.edge"}},
		"another":               {proxy: model.Proxy{Kind: model.Gateway, Namespace: "infra", Name: "other"}, want: codes.PermissionDenied},
		"its own, cut up":       {proxy: model.Proxy{Kind: model.Gateway, Namespace: "edge.infra", Name: "a"}, want: codes.PermissionDenied},
		"without a certificate": {proxy: model.Proxy{Kind: model.Gateway, Namespace: "infra", Name: "a.edge"}, anonymous: true, want: codes.PermissionDenied},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server, own := certificate("server"), certificate("a.edge.infra.test")
				w := newWorld(t, true, model.Options{}, ads.Config{
					TLS:       &tls.Config{Certificates: []tls.Certificate{server}, ClientCAs: trusting(own), ClientAuth: tls.VerifyClientCertIfGiven},
					Authorize: ads.RequireIdentity("{name}.{namespace}.test"),
				})
				w.store()
				config := &tls.Config{RootCAs: trusting(server)}
				if !c.anonymous {
					config.Certificates = []tls.Certificate{own}
				}
				client := w.connect(c.proxy, grpc.WithTransportCredentials(credentials.NewTLS(config)))
				client.subscribe(cds)
				mustEqual(t, "responses", 1, len(client.responses))
				mustEqual(t, "code", c.want, status.Code(client.failure()))
			})
		})
	}
}

func TestOnlyLoopbackIsServedUnlessGuarded(t *testing.T) {
	anyone := func(context.Context, ads.Client) error { return nil }
	for name, c := range map[string]struct {
		config  ads.Config
		ip      net.IP
		exposed bool
	}{
		"loopback":       {ip: net.IPv6loopback},
		"every address":  {exposed: true},
		"TLS alone":      {config: ads.Config{TLS: &tls.Config{}}, exposed: true},
		"a rule alone":   {config: ads.Config{Authorize: anyone}, exposed: true},
		"TLS and a rule": {config: ads.Config{TLS: &tls.Config{}, Authorize: anyone}},
		"insecure":       {config: ads.Config{Insecure: true}},
	} {
		if err := c.config.CheckAddress(&net.TCPAddr{IP: c.ip}); errors.Is(err, ads.ErrExposed) != c.exposed {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A remoteStream says that it comes from another machine. It has no connection.
type remoteStream struct {
	discoveryv3.AggregatedDiscoveryService_StreamAggregatedResourcesServer
	ctx context.Context
}

func (s remoteStream) Context() context.Context {
	return peer.NewContext(s.ctx, &peer.Peer{Addr: &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)}})
}

func (remoteStream) Recv() (*discoveryv3.DiscoveryRequest, error) {
	return &discoveryv3.DiscoveryRequest{Node: bootstrap.Node(edge, ""), TypeUrl: sds}, nil
}

type registrar struct {
	service discoveryv3.AggregatedDiscoveryServiceServer
}

func (r *registrar) RegisterService(_ *grpc.ServiceDesc, service any) {
	r.service = service.(discoveryv3.AggregatedDiscoveryServiceServer)
}

func TestCallersOwnServerRefusesOtherMachinesToo(t *testing.T) {
	var own registrar
	ads.New(must(cache.New(model.Options{})), ads.Config{}).Register(t.Context(), &own)
	mustEqual(t, "code", codes.PermissionDenied, status.Code(own.service.StreamAggregatedResources(remoteStream{ctx: t.Context()})))
}
