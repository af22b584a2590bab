package route_test

import (
	"testing"
	"time"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/route"
)

var (
	web    = cluster.Named("web")
	canary = cluster.Named("canary")
	toWeb  = []route.Backend{{Cluster: web}}
)

func prefix(value string) route.Match { return route.Match{Path: route.Path{Value: value}} }

func redirect(r route.Redirect) route.Spec { return route.Spec{Filters: route.Filters{Redirect: &r}} }

func TestBuild(t *testing.T) {
	tests := []struct {
		name string
		spec route.Spec
		site route.Site
		want string // the routes of a virtual host, in protobuf text
	}{
		{name: "nothing to answer with gives 500", want: `routes {match {prefix: "/"} direct_response {status: 500}}`},
		{
			name: "only unresolved backends give 500",
			spec: route.Spec{Backends: []route.Backend{{}, {}}},
			want: `routes {match {prefix: "/"} direct_response {status: 500}}`,
		},
		{
			name: "a response has its body",
			spec: route.Spec{Match: prefix("/a/"), Response: &route.Response{Status: 200, Body: "100%"}},
			want: `routes {match {path_separated_prefix: "/a"} direct_response {status: 200 body {inline_bytes: "100%"}}}`,
		},
		{
			name: "a match is written as Envoy sees the request",
			spec: route.Spec{Backends: toWeb, Match: route.Match{
				Path:    route.Path{Type: route.PathExact, Value: "/%7e%2F%41"},
				Headers: []route.ValueMatch{{Name: "Host", Value: "a.test"}},
			}},
			want: `routes {match {path: "/~%2FA" headers {name: ":authority" string_match {exact: "a.test"}}} route {cluster: "web" timeout {}}}`,
		},
		{
			name: "backends without weights share equally",
			spec: route.Spec{Backends: []route.Backend{{Cluster: web}, {Cluster: canary}}},
			want: `routes {match {prefix: "/"} route {timeout {} weighted_clusters {
				clusters {name: "web" weight {value: 1}} clusters {name: "canary" weight {value: 1}}}}}`,
		},
		{
			name: "a timeout outlasts the listener's idle timeout",
			spec: route.Spec{Backends: toWeb, Timeout: time.Minute},
			site: route.Site{StreamIdleTimeout: time.Second},
			want: `routes {match {prefix: "/"} route {cluster: "web" timeout {seconds: 60} idle_timeout {seconds: 60}}}`,
		},
		{
			name: "a backend's edits undo the route's, and an empty value is kept",
			spec: route.Spec{
				Filters: route.Filters{RequestHeaders: &route.HeaderEdits{Add: []route.Header{{Name: "A", Value: "1"}, {Name: "B"}}}},
				Backends: []route.Backend{
					{Cluster: web, Filters: &route.Filters{RequestHeaders: &route.HeaderEdits{Remove: []string{"a"}}}},
				},
			},
			want: `routes {match {prefix: "/"} route {cluster: "web" timeout {}}
				request_headers_to_add {header {key: "B"} keep_empty_value: true} request_headers_to_remove: "a"}`,
		},
		{
			name: "shares accumulate where backends need routes of their own",
			spec: route.Spec{Name: "r", Backends: []route.Backend{
				{Cluster: canary, Weight: 1, Filters: &route.Filters{Mirrors: []route.Mirror{{Cluster: web}}}},
				{Weight: 1},
				{Cluster: web, Weight: 2},
			}},
			want: `routes {name: "r" match {prefix: "/" runtime_fraction {default_value {numerator: 250000 denominator: MILLION}}}
					route {cluster: "canary" timeout {} request_mirror_policies {cluster: "web" disable_shadow_host_suffix_append: true}}}
				routes {name: "r.1" match {prefix: "/" runtime_fraction {default_value {numerator: 500000 denominator: MILLION}}}
					direct_response {status: 500}}
				routes {name: "r.2" match {prefix: "/"} route {cluster: "web" timeout {}}}`,
		},
		{
			name: "a redirect leaves out the port of a TLS listener on 443",
			spec: redirect(route.Redirect{Hostname: "b.test", StatusCode: 307}),
			site: route.Site{Port: 443, TLS: true},
			want: `routes {match {prefix: "/"} redirect {host_redirect: "b.test" response_code: TEMPORARY_REDIRECT}}`,
		},
		{
			name: "a redirect keeps a port that is the other scheme's",
			spec: redirect(route.Redirect{Scheme: "http", Port: 443, Path: &route.PathChange{Value: "/b?c"}}),
			want: `routes {match {prefix: "/"} redirect {scheme_redirect: "http" port_redirect: 443 path_redirect: "/b?c" response_code: FOUND}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want := &routev3.VirtualHost{}
			if err := prototext.Unmarshal([]byte(test.want), want); err != nil {
				t.Fatal(err)
			}
			if err := test.spec.Validate(); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want.Routes, route.Build(test.spec, test.site), protocmp.Transform()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestClustersAreOnlyThoseThatGetRequests(t *testing.T) {
	mirror := cluster.Named("mirror")
	spec := route.Spec{
		Filters: route.Filters{Mirrors: []route.Mirror{{Cluster: mirror}}},
		Backends: []route.Backend{
			{Cluster: web, Weight: 1},
			{Weight: 1},
			{Cluster: canary},
			{Cluster: canary, Weight: 1, Filters: &route.Filters{Redirect: &route.Redirect{}}},
		},
	}
	if diff := cmp.Diff([]cluster.Name{web, mirror}, spec.Clusters()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
