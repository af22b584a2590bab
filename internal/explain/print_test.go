package explain_test

import (
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/model"
)

const shop = "testdata/shop.yaml"

func TestText(t *testing.T) {
	gold := map[string]string{"X-Tier": "gold"}
	for name, c := range map[string]struct {
		proxy   model.Proxy
		request explain.Request
		rows    []string
	}{
		"a rewrite": {edge, explain.Request{URL: "shop.test/x/../api/a?b", Headers: gold}, []string{
			"cleaned to /api/a?b", "rule HTTPRoute/default/shop spec.rules[0] (testdata/shop.yaml:15)", "policy timeout: 3s",
			"forwards to outbound|80||web.default.svc.cluster.local", "as inner.test/v2/a?b", "endpoints 10.1.0.1:3000",
		}},
		"shares": {edge, explain.Request{URL: "shop.test/split"}, []string{
			"forwards to 66.67% outbound|80||web.", "forwards to 33.33% outbound|80||idle.", "endpoints none that are ready in this input, so it gets a 503",
		}},
		"a redirect":           {edge, explain.Request{URL: "shop.test/old?a"}, []string{"redirects 301 to https://shop.test/old?a"}},
		"a templated redirect": {nginx, explain.Request{URL: "old.test/a?b"}, []string{"redirects 301 to https://new.test/a?b"}},
		"a missing backend":    {edge, explain.Request{URL: "shop.test/broken"}, []string{"answers 500", "because testdata/shop.yaml:24: "}},
		"a missed rule": {edge, explain.Request{URL: "shop.test/api"}, []string{
			"answers 404", "nearest HTTPRoute/default/shop spec.rules[0] (testdata/shop.yaml:15): the header x-tier must be gold",
		}},
		"a missed host":         {edge, explain.Request{URL: "shpo.test/"}, []string{"answers 404", "nearest host shop.test"}},
		"a missed port":         {edge, explain.Request{URL: "shop.test:81/"}, []string{"because no listener has port 81", "nearest listener tcp/80"}},
		"an unknown client":     {nginx, explain.Request{URL: "admin.test/"}, []string{"policy address list", "at run time a client at an address that is not allowed"}},
		"a forbidden client":    {nginx, explain.Request{URL: "admin.test/", From: "192.0.2.1"}, []string{"spec.rules[0].http.paths[0] (testdata/shop.yaml:37)", "answers 403"}},
		"a body over the limit": {nginx, explain.Request{URL: "admin.test/", Headers: map[string]string{"content-length": "2000000"}}, []string{"answers 413"}},
		"an unknown method":     {edge, explain.Request{URL: "shop.test/split", Method: "FOO"}, []string{"at run time over HTTP/1"}},
		"a sidecar without capture": {
			model.Proxy{Kind: model.Sidecar, Namespace: "default", Capture: model.CaptureNone}, explain.Request{URL: "web.default/"}, []string{"forwards to outbound|80||web."},
		},
		"a sidecar": {sidecar, explain.Request{URL: "web/"}, []string{"forwards to outbound|80||web.default.svc.cluster.local"}},
	} {
		t.Run(name, func(t *testing.T) {
			set, result := translated(t, c.proxy, shop)
			explanation, err := explain.New(result).Explain(c.request)
			if err != nil {
				t.Fatal(err)
			}
			text := explain.Printer{Sources: explain.NewSources(set), Problems: result.Problems()}.Text(explanation)
			rest := strings.Join(strings.Fields(text), " ")
			for _, row := range c.rows {
				var found bool
				if _, rest, found = strings.Cut(rest, row); !found {
					t.Fatalf("%q is missing, or out of order:\n%s", row, text)
				}
			}
		})
	}
}

func TestTheTwoKindsOfIngressAreToldApart(t *testing.T) {
	const file = "testdata/two-ingresses.yaml"
	set, result := translated(t, nginx, file)
	for host, rule := range map[string]string{
		"plain.test":   " Ingress/default/web spec.rules[0].http.paths[0] (" + file + ":12)",
		"knative.test": " KnativeIngress/default/web spec.rules[0].http.paths[0] (" + file + ":22)",
	} {
		explanation, err := explain.New(result).Explain(explain.Request{URL: host})
		if err != nil {
			t.Fatal(err)
		}
		if text := (explain.Printer{Sources: explain.NewSources(set)}).Text(explanation); !strings.Contains(text, rule) {
			t.Errorf("%s does not cite%s:\n%s", host, rule, text)
		}
	}
}

func TestARequestThatCannotBeSentIsRefused(t *testing.T) {
	_, result := translated(t, edge, shop)
	for _, request := range []explain.Request{
		{}, {URL: "ftp://a/"}, {URL: "http://a:99999/"}, {URL: "http://user@a/"}, {URL: "a/b c"}, {URL: "a", Method: "CONNECT"}, {URL: "a", Method: "get"},
		{URL: "a", Headers: map[string]string{"a b": "c"}}, {URL: "a", Headers: map[string]string{"a": "b\nc"}}, {URL: "a", From: "home"},
	} {
		if _, err := explain.New(result).Explain(request); err == nil {
			t.Errorf("%+v is explained", request)
		}
	}
}
