package translate_test

import (
	"encoding/json"
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
	"github.com/xdskit/xdskit/xdstest"
)

// outputUnder returns the resources and statuses of the options fixture as compact JSON.
func outputUnder(t *testing.T, options model.Options) string {
	t.Helper()
	set, _, loadErr := manifest.Load("../testdata/sensitive-to-options.yaml")
	set, addErr := set.With(xdstest.TLSSecret(t, "default", "cert"))
	result, buildErr := translate.Build(set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, options)
	statuses, statusErr := translate.Statuses(set, options)
	resources, renderErr := render.Result(result)
	text, encodeErr := json.Marshal(struct {
		render.Resources
		Statuses []model.Status
	}{resources, statuses.All()})
	if err := errors.Join(loadErr, addErr, buildErr, statusErr, renderErr, encodeErr); err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func withBackends(o model.BackendOptions) model.Options    { return model.Options{Backends: o} }
func withListeners(o model.ListenerOptions) model.Options  { return model.Options{Listeners: o} }
func withBootstrap(f model.BootstrapOptions) model.Options { return model.Options{Bootstrap: f} }
func withTLS(s listener.TLSSettings) model.Options {
	return withListeners(model.ListenerOptions{TLS: s})
}
func withHTTP(s listener.HTTPSettings) model.Options {
	return withListeners(model.ListenerOptions{HTTP: s})
}
func withLog(l listener.AccessLog) model.Options {
	return withHTTP(listener.HTTPSettings{AccessLog: &l})
}
func withTracing(t listener.Tracing) model.Options {
	return withHTTP(listener.HTTPSettings{Tracing: &t})
}
func withResolve(r model.Resolution) model.Options {
	return withBackends(model.BackendOptions{Resolve: []model.Resolution{r}})
}

func TestEachOptionChangesTheOutput(t *testing.T) {
	const (
		webHost   = "web.default.svc.cluster.local"
		collector = "outbound|4317||otel.test"
		podIPv4   = `"10.0.0.1"`
	)
	loopback := netip.MustParseAddr("127.0.0.2")
	tests := []struct {
		key     string
		options model.Options
		// gains is only in the output with the option, and loses only in that without.
		gains, loses string
	}{
		{"controllerName", model.Options{ControllerName: "example.com/gateway"}, `"controllerName":"example.com/gateway"`, ""},
		{"clusterDomain", model.Options{ClusterDomain: "Corp.test"}, "outbound|80||web.default.svc.corp.test", "cluster.local"},
		{"ipFamily ipv4", model.Options{IPFamily: cluster.IPv4}, "", `"fd00::2"`},
		{"ipFamily ipv6", model.Options{IPFamily: cluster.IPv6}, `{"address":"::","port_value":443}`, podIPv4},
		{"ipFamily dual endpoints", model.Options{IPFamily: cluster.DualStack}, `"fd00::1"`, ""},
		{"ipFamily dual listener", model.Options{IPFamily: cluster.DualStack}, `"ipv4_compat":true`, `"0.0.0.0"`},
		{"assumeRefs Service", model.Options{AssumeRefs: true}, `{"cluster_name":"outbound|80||missing.default.svc.cluster.local"}`, ""},
		{"assumeRefs Secret", model.Options{AssumeRefs: true}, `{"name":"default/missing","sds_config"`, ""},

		{"discovery clusterIP", withBackends(model.BackendOptions{Discovery: model.ByClusterIP}), `{"address":"10.96.0.1","port_value":80}`, podIPv4},
		{"discovery dns", withBackends(model.BackendOptions{Discovery: model.ByDNS}), `{"address":"` + webHost + `","port_value":80}`, `"EDS"`},
		{"allowExternalName", withBackends(model.BackendOptions{AllowExternalName: true}), `{"address":"db.test","port_value":80}`, ""},
		{"resolve address", withResolve(model.Resolution{Host: webHost, Port: 80, Address: "127.0.0.1"}), `{"address":"127.0.0.1","port_value":80}`, podIPv4},
		{"resolve targetPort", withResolve(model.Resolution{Host: webHost, Port: 80, Address: "app.test", TargetPort: 3000}), `{"address":"app.test","port_value":3000}`, podIPv4},
		{"connectTimeout", withBackends(model.BackendOptions{ConnectTimeout: time.Second}), `"connect_timeout":"1s"`, `"connect_timeout":"5s"`},
		{"backends idleTimeout", withBackends(model.BackendOptions{IdleTimeout: new(time.Second)}), `{"idle_timeout":"1s"},"explicit_http_config"`, ""},

		{"address", withListeners(model.ListenerOptions{Address: loopback}), `{"address":"127.0.0.2","port_value":443}`, `"0.0.0.0"`},
		{"gatewayAddresses", withListeners(model.ListenerOptions{
			Address: netip.IPv4Unspecified(), GatewayAddresses: map[string]netip.Addr{"default/edge": loopback},
		}), `{"address":"127.0.0.2","port_value":443}`, `"0.0.0.0"`},
		{"portMap", withListeners(model.ListenerOptions{PortMap: map[uint16]uint16{443: 9443}}), `"tcp/443","address":{"socket_address":{"address":"0.0.0.0","port_value":9443}`, ""},
		{"minVersion", withTLS(listener.TLSSettings{MinVersion: "1.3"}), `"tls_minimum_protocol_version":"TLSv1_3"`, "TLSv1_2"},
		{"maxVersion", withTLS(listener.TLSSettings{MaxVersion: "1.2"}), `"tls_maximum_protocol_version":"TLSv1_2"`, "TLSv1_3"},
		{"ciphers", withTLS(listener.TLSSettings{Ciphers: []string{"AES256-SHA", "AES128-SHA"}}), `"cipher_suites":["AES256-SHA","AES128-SHA"]`, ""},
		{"trustedHops", withHTTP(listener.HTTPSettings{TrustedHops: 2}), `"xff_num_trusted_hops":2`, ""},
		{"http idleTimeout", withHTTP(listener.HTTPSettings{IdleTimeout: new(time.Duration)}), `{"idle_timeout":"0s"}`, `"3600s"`},
		{"streamIdleTimeout", withHTTP(listener.HTTPSettings{StreamIdleTimeout: new(time.Duration)}), `"stream_idle_timeout":"0s"`, `"300s"`},
		{"accessLog", withLog(listener.AccessLog{}), "StdoutAccessLog", ""},
		{"accessLog path", withLog(listener.AccessLog{Path: "/log"}), `FileAccessLog","path":"/log"`, ""},
		{"accessLog format", withLog(listener.AccessLog{Format: "%PROTOCOL%"}), `{"inline_string":"%PROTOCOL%\n"}`, ""},
		{"accessLog json", withLog(listener.AccessLog{JSON: map[string]string{"p": "%PROTOCOL%"}}), `"json_format":{"p":"%PROTOCOL%"}`, ""},
		{"tracing provider", withTracing(listener.Tracing{Cluster: collector}), `{"envoy_grpc":{"cluster_name":"` + collector + `"}}`, ""},
		{"tracing cluster", withTracing(listener.Tracing{Cluster: collector}), `{"name":"` + collector + `","type":"STRICT_DNS"`, ""},
		{"tracing serviceName", withTracing(listener.Tracing{Cluster: collector, ServiceName: "edge"}), `"service_name":"edge"`, ""},
		{"tracing samplePercent", withTracing(listener.Tracing{Cluster: collector, SamplePercent: new(0.5)}), `"numerator":5000,`, ""},

		{"configSource cluster", withBootstrap(model.BootstrapOptions{ConfigSource: cluster.ConfigSource{Cluster: "xds"}}), `"api_type":"GRPC"`, `"ads"`},
		{"configSource delta", withBootstrap(model.BootstrapOptions{ConfigSource: cluster.ConfigSource{Cluster: "xds", Delta: true}}), `"DELTA_GRPC"`, `"ads"`},
		{"clusters", withBootstrap(model.BootstrapOptions{Clusters: []string{"outbound|80||" + webHost}}), "", `"name":"outbound|80||` + webHost + `","type"`},
		{"stockRegexLimit", withBootstrap(model.BootstrapOptions{StockRegexLimit: true}), `"max_program_size":20000`, ""},
	}
	without := outputUnder(t, model.Options{})
	for _, test := range tests {
		t.Run(test.key, func(t *testing.T) {
			with := outputUnder(t, test.options)
			if test.gains != "" && (!strings.Contains(with, test.gains) || strings.Contains(without, test.gains)) {
				t.Errorf("the option does not add %s to:\n%s", test.gains, with)
			}
			if test.loses != "" && (strings.Contains(with, test.loses) || !strings.Contains(without, test.loses)) {
				t.Errorf("the option does not take %s from:\n%s", test.loses, with)
			}
		})
	}
}

func TestInvalidOptionIsNamedByItsKey(t *testing.T) {
	for key, options := range map[string]model.Options{
		"controllerName":                       {ControllerName: "example.com"},
		"clusterDomain":                        {ClusterDomain: ".local"},
		"ipFamily":                             {IPFamily: "v4"},
		"maxClasses":                           {MaxClasses: -1},
		"backends.discovery":                   withBackends(model.BackendOptions{Discovery: "DNS"}),
		"backends.resolve[0].host":             withResolve(model.Resolution{Port: 80, Address: "::1"}),
		"backends.resolve[0].port":             withResolve(model.Resolution{Host: "web", Address: "::1"}),
		"backends.resolve[0].address":          withResolve(model.Resolution{Host: "web", Port: 80, Address: "web:80"}),
		"backends.connectTimeout":              withBackends(model.BackendOptions{ConnectTimeout: -time.Second}),
		"backends.idleTimeout":                 withBackends(model.BackendOptions{IdleTimeout: new(time.Microsecond)}),
		"listeners.address":                    withListeners(model.ListenerOptions{Address: netip.MustParseAddr("fe80::1%eth0")}),
		"listeners.gatewayAddresses.a/b":       withListeners(model.ListenerOptions{GatewayAddresses: map[string]netip.Addr{"a/b": {}}}),
		"listeners.portMap.80":                 withListeners(model.ListenerOptions{PortMap: map[uint16]uint16{80: 0}}),
		"listeners.portMap.81":                 withListeners(model.ListenerOptions{PortMap: map[uint16]uint16{80: 8080, 81: 8080}}),
		"listeners.tls.minVersion":             withTLS(listener.TLSSettings{MinVersion: "TLSv1.2"}),
		"listeners.tls.maxVersion":             withTLS(listener.TLSSettings{MinVersion: "1.3", MaxVersion: "1.2"}),
		"listeners.tls.ciphers[0]":             withTLS(listener.TLSSettings{Ciphers: []string{"TLS_AES_128_GCM_SHA256"}}),
		"listeners.http.idleTimeout":           withHTTP(listener.HTTPSettings{IdleTimeout: new(-time.Second)}),
		"listeners.http.streamIdleTimeout":     withHTTP(listener.HTTPSettings{StreamIdleTimeout: new(-time.Second)}),
		"listeners.http.accessLog.path":        withLog(listener.AccessLog{Path: "a\n"}),
		"listeners.http.accessLog.format":      withLog(listener.AccessLog{Format: "%NOPE%"}),
		"listeners.http.accessLog.json":        withLog(listener.AccessLog{Format: "a", JSON: map[string]string{"a": "b"}}),
		"listeners.http.accessLog.json.a":      withLog(listener.AccessLog{JSON: map[string]string{"a": "5%"}}),
		"listeners.http.tracing.cluster":       withTracing(listener.Tracing{Cluster: "collector"}),
		"listeners.http.tracing.serviceName":   withTracing(listener.Tracing{Cluster: "outbound|1||a", ServiceName: "\n"}),
		"listeners.http.tracing.samplePercent": withTracing(listener.Tracing{Cluster: "outbound|1||a", SamplePercent: new(100.5)}),
		"bootstrap.configSource.cluster":       withBootstrap(model.BootstrapOptions{ConfigSource: cluster.ConfigSource{Cluster: "\n"}}),
		"bootstrap.configSource.delta":         withBootstrap(model.BootstrapOptions{ConfigSource: cluster.ConfigSource{Delta: true}}),
		"mesh.rootNamespace":                   {Mesh: model.MeshOptions{RootNamespace: "a.b"}},
		"mesh.clusterLocal[0]":                 {Mesh: model.MeshOptions{ClusterLocal: []string{"a.*"}}},
		"mesh.identity.files.key":              {Mesh: model.MeshOptions{Identity: &model.Identity{Files: &model.IdentityFiles{Chain: "a", CA: "b"}}}},
		"mesh.networks[0].gateways[0].address": {Mesh: model.MeshOptions{Networks: []model.Network{{Name: "a", Gateways: []model.NetworkGateway{{}}}}}},
		"bootstrap.clusters[0]":                withBootstrap(model.BootstrapOptions{Clusters: []string{""}}),
	} {
		_, err := translate.Build(model.Set{}, model.Proxy{Kind: model.Gateway}, options)
		if !errors.Is(err, model.ErrInvalidOptions) || !strings.HasPrefix(err.Error(), "invalid options: "+key+": ") {
			t.Errorf("got %v, want ErrInvalidOptions for %s", err, key)
		}
	}
}
