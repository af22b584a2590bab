package main

import (
	"context"
	"net/netip"
	"strings"
	"testing"
	"time"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/model"
)

// runToEnd stops a command that serves where it should have failed.
func runToEnd(t *testing.T, args ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	code := run(ctx, args, strings.NewReader(""), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func wantRefusal(t *testing.T, message string, args ...string) {
	t.Helper()
	if got := runToEnd(t, args...); got.code != exitCannotRun || got.stdout != "" || !strings.Contains(got.stderr, message) {
		t.Errorf("%q gave %+v, want exit code 2 and %q", args, got, message)
	}
}

func TestBootstrapFlags(t *testing.T) {
	const server = "127.0.0.1:18000"
	for _, c := range []struct {
		name, flags, namespace string
		want                   bootstrap.DynamicOptions
	}{
		{"defaults", "--gateway edge", "default", bootstrap.DynamicOptions{Server: server}},
		{"a neutral gateway", "--gateway /edge", "", bootstrap.DynamicOptions{Server: server}},
		{
			"every flag",
			"--gateway infra/edge --sotw --node-id edge-1 --admin 127.0.0.1:9901 " +
				"--server-ca ca.crt --server-name xds.test --tls-cert tls.crt --tls-key tls.key",
			"infra",
			bootstrap.DynamicOptions{
				Server: server, StateOfTheWorld: true, NodeID: "edge-1", Admin: netip.MustParseAddrPort("127.0.0.1:9901"),
				TLS: &bootstrap.ClientTLS{CAFile: "ca.crt", ServerName: "xds.test", CertFile: "tls.crt", KeyFile: "tls.key"},
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			printed := runToEnd(t, strings.Fields("bootstrap --server "+server+" "+c.flags)...)
			got := &bootstrapv3.Bootstrap{}
			if err := protojson.Unmarshal([]byte(printed.stdout), got); err != nil || printed.code != 0 || printed.stderr != "" {
				t.Fatalf("got %+v, and on reading it the error %v", printed, err)
			}
			want, err := bootstrap.Dynamic(model.Proxy{Kind: model.Gateway, Namespace: c.namespace, Name: "edge"}, c.want)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if (got.Admin != nil) != c.want.Admin.IsValid() || got.Node.Id != c.want.NodeID && c.want.NodeID != "" {
				t.Errorf("the admin interface is %v and the node %v", got.Admin, got.Node)
			}
		})
	}
}

func TestBootstrapRefusesBadFlags(t *testing.T) {
	const valid = "--gateway edge --server localhost:18000 "
	for flags, message := range map[string]string{
		"--server localhost:18000":                   "--gateway NS/NAME",
		"--gateway edge":                             "--server HOST:PORT",
		"--gateway edge --server localhost":          "is not HOST:PORT",
		"--gateway infra/ --server localhost:18000":  "invalid proxy",
		valid + "--admin 9901":                       "--admin",
		valid + "--tls-cert a.crt --tls-key a.key":   "needs a CA file",
		valid + "--server-ca ca.crt --tls-key a.key": "needs both",
		valid + "extra":                              "extra",
	} {
		wantRefusal(t, message, strings.Fields("bootstrap "+flags)...)
	}
}
