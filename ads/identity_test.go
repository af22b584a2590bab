package ads_test

import (
	"crypto/tls"
	"crypto/x509"
	"net/url"
	"testing"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/model"
)

func TestIdentityTemplates(t *testing.T) {
	const gateways, sidecars = "spiffe://{cluster}/ns/{namespace}/sa/{name}", "sidecar=spiffe://{cluster}/ns/{namespace}/sa/*"
	authorize := ads.RequireIdentity(gateways, sidecars)
	leaf := &x509.Certificate{URIs: []*url.URL{must(url.Parse("spiffe://east/ns/shop/sa/edge"))}}
	ctx := peer.NewContext(t.Context(), &peer.Peer{AuthInfo: credentials.TLSInfo{State: tls.ConnectionState{VerifiedChains: [][]*x509.Certificate{{leaf}}}}})
	for proxy, want := range map[model.Proxy]bool{
		{Kind: model.Gateway, ClusterID: "east", Namespace: "shop", Name: "edge"}:      true,
		{Kind: model.IstioGateway, ClusterID: "east", Namespace: "shop", Name: "edge"}: true,
		{Kind: model.Gateway, ClusterID: "west", Namespace: "shop", Name: "edge"}:      false,
		{Kind: model.Gateway, ClusterID: "east", Namespace: "shop", Name: "other"}:     false,
		{Kind: model.Gateway, ClusterID: "east", Namespace: "shop", Name: "*"}:         false,
		{Kind: model.Sidecar, ClusterID: "east", Namespace: "shop"}:                    true,
		{Kind: model.Sidecar, ClusterID: "east", Namespace: "bank"}:                    false,
		{Kind: model.GRPC, ClusterID: "east", Namespace: "shop"}:                       false,
	} {
		if err := authorize(ctx, ads.Client{Proxy: proxy}); (err == nil) != want {
			t.Errorf("%s: got %v", proxy, err)
		}
	}
}

func TestIngressProxyNeedsATemplateOfItsOwn(t *testing.T) {
	leaf := &x509.Certificate{DNSNames: []string{"nginx.proxies.test"}}
	ctx := peer.NewContext(t.Context(), &peer.Peer{AuthInfo: credentials.TLSInfo{State: tls.ConnectionState{VerifiedChains: [][]*x509.Certificate{{leaf}}}}})
	for template, want := range map[string]bool{"{name}.proxies.test": false, "ingress={name}.proxies.test": true} {
		if err := ads.RequireIdentity(template)(ctx, ads.Client{Proxy: model.Proxy{Kind: model.Ingress, Name: "nginx"}}); (err == nil) != want {
			t.Errorf("%s: got %v", template, err)
		}
	}
}
