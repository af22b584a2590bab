package main

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/model"
)

func TestMeshFlags(t *testing.T) {
	const (
		example = "-f ../../examples/mesh "
		gateway = "{apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: edge, annotations: {xdskit.dev/cluster: east}}, " +
			"spec: {servers: [{port: {number: 80, protocol: HTTP}, hosts: ['*']}]}}\n---\n"
		meshTLS = "{apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web}, spec: {host: web, trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}}}"
	)
	for _, test := range []struct {
		name, stdin, args string
		want              outcome
	}{
		{"the only proxy is a sidecar", "", example + "--inbound 8080/http", outcome{0, "inbound|8080||", ""}},
		{"any namespace has one", serviceManifest, "-f - --sidecar shop --capture none", outcome{0, "address: 127.0.0.1", ""}},
		{"a gRPC client", "", example + "--grpc default", outcome{0, "name: reviews:9080", ""}},
		{"the two kinds of Gateway", gateway + gatewayManifest("edge", httpListener), "-f -", outcome{2, "", "  --gateway default/edge\n  --istio-gateway default/edge --cluster-id east\n"}},
		{"Istio's in its cluster", gateway, "-f - --istio-gateway edge --cluster-id east", outcome{0, "tcp/80", ""}},
		{"Istio's without its cluster", gateway, "-f - --istio-gateway edge", outcome{2, "", "--cluster-id east"}},
		{"an identity has a stand-in", serviceManifest + meshTLS, "-f - --sidecar default -o bootstrap", outcome{0, "trusted_ca", "the secret ROOTCA is only assumed"}},
		{"two proxies", "", example + "--sidecar a --grpc a", outcome{2, "", "none of the others"}},
		{"a bad mode", "", example + "--sidecar a --capture iptables", outcome{2, "", "--capture iptables: use redirect or none"}},
		{"a port that would loop", "", example + "--sidecar a --capture none --inbound 80", outcome{2, "", "write PORT:TARGET"}},
		{"a static gRPC client", "", example + "--grpc a -o bootstrap", outcome{2, "", "point it at a server"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := runTranslate(t, test.stdin, strings.Fields(test.args)...)
			if got.code != test.want.code || !matches(got.stdout, test.want.stdout) || !matches(got.stderr, test.want.stderr) {
				t.Errorf("got %+v\nwant %+v", got, test.want)
			}
		})
	}
}

func TestBootstrapCarriesTheWholeProxy(t *testing.T) {
	const flags = "bootstrap --server 127.0.0.1:18000 --labels b=2,a=1 --locality eu/a --cluster-id east --network one "
	grpc := model.Proxy{Kind: model.GRPC, Namespace: "shop", Labels: "a=1,b=2", Locality: "eu/a", ClusterID: "east", Network: "one"}
	sidecar := grpc
	sidecar.Kind, sidecar.Capture, sidecar.Inbound = model.Sidecar, model.CaptureNone, "80:8080/http,81:8081"
	for own, want := range map[string]model.Proxy{"--grpc shop": grpc, "--sidecar shop --capture none --inbound 80:8080/http --inbound 81:8081": sidecar} {
		var printed struct{ Node json.RawMessage }
		node := &corev3.Node{}
		if err := errors.Join(json.Unmarshal([]byte(runToEnd(t, strings.Fields(flags+own)...).stdout), &printed), protojson.Unmarshal(printed.Node, node)); err != nil {
			t.Fatal(err)
		}
		if got, err := bootstrap.ProxyOf(node); got != want {
			t.Errorf("%s gives %#v, %v", own, got, err)
		}
	}
}
