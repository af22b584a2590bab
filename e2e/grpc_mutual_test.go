//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	xdscredentials "google.golang.org/grpc/credentials/xds"

	"github.com/xdskit/xdskit/model"
)

// grpcWithProvider adds the certificate provider "default" to a bootstrap.
func grpcWithProvider(t *testing.T, config []byte, files *model.IdentityFiles) []byte {
	t.Helper()
	var fields map[string]any
	must(t, json.Unmarshal(config, &fields))
	fields["certificate_providers"] = map[string]any{"default": map[string]any{
		"plugin_name": "file_watcher",
		"config":      map[string]string{"certificate_file": files.Chain, "private_key_file": files.Key, "ca_certificate_file": files.CA},
	}}
	config, err := json.Marshal(fields)
	must(t, err)
	return config
}

func TestGRPCMutualTLS(t *testing.T) {
	t.Parallel()
	authority := newSidecarAuthority(t)
	serverTLS := authority.config(t, sidecarSPIFFE("shop", "catalog"))
	serverTLS.ClientAuth, serverTLS.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
	serverTLS.ClientCAs.AppendCertsFromPEM(authority.Certificate)
	pod := startGRPCPod(t, "secure", grpc.Creds(credentials.NewTLS(serverTLS)))
	impostor := pod
	pod.account, impostor.account = "catalog", "billing"

	m := startSidecarMesh(t, model.Options{Mesh: model.MeshOptions{Identity: &model.Identity{}}},
		grpcService("shop/catalog", pod).yaml(),
		grpcService("shop/billing", impostor).yaml(),
		sidecarObject("DestinationRule", "shop/mutual", `host: "*.shop.svc.cluster.local"`+"\ntrafficPolicy: {tls: {mode: ISTIO_MUTUAL}}"))
	m.reports(t, grpcProxy())
	config := grpcWithProvider(t, m.grpcBootstrap(t), authority.files(t, sidecarSPIFFE("shop", "web")))
	security, err := xdscredentials.NewClientCredentials(xdscredentials.ClientOptions{FallbackCreds: insecure.NewCredentials()})
	must(t, err)

	equal(t, "Pod", newGRPCClient(t, "catalog:80", config, security).reaches(t, grpcMethod), "secure")
	if _, err := newGRPCClient(t, "billing:80", config, security).call(grpcMethod); err == nil || !strings.Contains(err.Error(), "SANs") {
		t.Errorf("a call to a Pod with another's certificate gave %v, want a refusal of its names", err)
	}
}
