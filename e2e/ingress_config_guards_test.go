//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestIngressConfigBlockLists(t *testing.T) {
	t.Parallel()
	p := ingressScenario{
		backends: []string{"a"},
		config:   map[string]string{"block-cidrs": "127.0.1.0/24", "block-user-agents": "BadBot/1.0, ~*crawl(er)?, ~^Scan", "block-referers": `~spam\.test`},
		objects: append(ingresses(
			ingressOf{name: "web"},
			ingressOf{name: "listed", nginx: map[string]string{"allowlist-source-range": "127.0.0.0/8", "denylist-source-range": "127.0.0.3"}},
			ingressOf{name: "any", nginx: map[string]string{"allowlist-source-range": "127.0.0.0/8", "satisfy": "any", "auth-type": "basic", "auth-secret": "users"}},
		), secretWith("users", map[string]string{"auth": "ann:{PLAIN}first"})),
	}.serve(t)
	// An Ingress's own lists do not replace these.
	for _, host := range []string{"web.test", "listed.test", "any.test"} {
		p.checkVisits(t, []visit{
			{host: host},
			{host: host, from: "127.0.1.1", status: 403},
			{host: host, from: "127.0.1.1", headers: asWebsocket(), status: 403},
			{host: host, headers: []string{"User-Agent: badbot/1.0"}, status: 403},
			{host: host, headers: []string{"User-Agent: BadBot/1.01"}},
			{host: host, headers: []string{"User-Agent: a CRAWLER here"}, status: 403},
			{host: host, headers: []string{"User-Agent: Scanner"}, status: 403},
			{host: host, headers: []string{"User-Agent: scanner, no Scan"}},
			{host: host, headers: []string{"Referer: https://spam.test/offer"}, status: 403},
			{host: host, headers: []string{"User-Agent: crawler \xff"}, status: 403},
			{host: host, headers: []string{"Referer: https://shop.test/"}},
		})
	}
}

func TestIngressConfigAddressLists(t *testing.T) {
	t.Parallel()
	ingressScenario{
		backends: []string{"a"},
		config:   map[string]string{"whitelist-source-range": "127.0.1.0/24", "denylist-source-range": "127.0.1.2"},
		objects: ingresses(
			ingressOf{name: "web"},
			ingressOf{name: "annotated", nginx: map[string]string{"proxy-body-size": "2m"}},
			ingressOf{name: "own", nginx: map[string]string{"allowlist-source-range": "127.0.0.2,127.0.1.2"}},
			ingressOf{name: "own-denials", nginx: map[string]string{"denylist-source-range": "127.0.1.3"}},
		),
	}.serve(t).checkVisits(t, []visit{
		{host: "web.test", from: "127.0.1.1"},
		{host: "web.test", from: "127.0.1.2", status: 403},
		{host: "web.test", from: "127.0.0.2", status: 403},
		{host: "web.test", from: "127.0.0.2", headers: asWebsocket(), status: 403},
		{host: "annotated.test", from: "127.0.1.1"},
		{host: "annotated.test", from: "127.0.0.2", status: 403},
		{host: "own.test", from: "127.0.0.2"},
		{host: "own.test", from: "127.0.1.1", status: 403},
		{host: "own.test", from: "127.0.1.2", status: 403},
		{host: "own-denials.test", from: "127.0.1.2"},
		{host: "own-denials.test", from: "127.0.1.3", status: 403},
		{host: "own-denials.test", from: "127.0.0.2", status: 403},
	})
}

func TestIngressConfigFaultsCloseAllOrNothing(t *testing.T) {
	t.Parallel()
	p := ingressScenario{
		backends: []string{"a"},
		objects:  ingresses(ingressOf{name: "web"}, ingressOf{name: "annotated", nginx: map[string]string{"proxy-body-size": "2m"}}),
	}.serve(t)
	for _, c := range []struct {
		key, value string
		status     int
	}{
		{"block-cidrs", "everybody", 503},
		{"block-user-agents", "~(", 503},
		{"whitelist-source-range", "10.0.0.0/33", 503},
		{"allowlist-source-range", "127.0.0.1", 503},
		{"proxy-real-ip-cidr", "balancer", 503},
		{"ssl-protocols", "TLSv2", 503},
		{"global-auth-url", "auth/check", 503},
		{"global-auth-url", "http://missing.default.svc/", 503},
		{"http-snippet", "deny all;", 503},
		{"server-snippet", "deny all;", 503},
		{"hsts-max-age", "a year", 200},
		{"gzip-level", "10", 200},
		{"worker-processes", "4", 200},
		{"allow-snippet-annotations", "true", 200},
		{"annotations-risk-level", "Low", 200},
	} {
		t.Run(c.key, func(t *testing.T) {
			p.apply(t, ingressScenario{config: map[string]string{c.key: c.value}}.configMap())
			p.checkVisits(t, []visit{{host: "web.test", status: c.status}, {host: "annotated.test", status: c.status}})
			p.apply(t)
		})
	}
}

func TestIngressConfigPermissions(t *testing.T) {
	t.Parallel()
	users := secretWith("users", map[string]string{"auth": "ann:{PLAIN}first"})
	users.Namespace = "other"
	p := ingressScenario{
		backends: []string{"a"},
		config: map[string]string{
			"allow-cross-namespace-resources": "true", "strict-validate-path-type": "true", "allow-snippet-annotations": "true", "limit-req-status-code": "429",
		},
		objects: append(ingresses(
			ingressOf{name: "foreign", nginx: passwordsIn("other/users")},
			ingressOf{name: "strict", paths: []string{"/ a", "/a+b a", "ImplementationSpecific /c+d a"}},
			ingressOf{name: "snippet", nginx: map[string]string{"configuration-snippet": "deny all;"}},
			ingressOf{name: "limited", nginx: map[string]string{"limit-rpm": "1"}},
		), users),
		problems: []model.Reason{model.InvalidValue, model.Unsupported},
	}.serve(t)
	p.check(t, []exchange{
		{url: "http://foreign.test/", headers: []string{login("ann", "first")}, backend: "a"},
		{url: "http://strict.test/a+b", status: 503},
		{url: "http://strict.test/c+d", backend: "a"},
		{url: "http://snippet.test/", status: 503},
	})
	p.checkBurst(t, burst{request: envoytest.Request{Host: "limited.test"}, passes: 6, refusal: 429})
}
