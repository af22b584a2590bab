package translate_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestWhichRuleAProxyGets(t *testing.T) {
	rule := func(name, host string, connections int, rest string) string {
		return fmt.Sprintf("istio DestinationRule %s spec: {host: '%s', trafficPolicy: {connectionPool: {tcp: {maxConnections: %d}}}, %s}", name, host, connections, rest)
	}
	const host = "web.default.svc.cluster.local"
	root, home := rule("istio-system/all", "*.local", 1, ""), rule("web", "web", 2, "")
	for name, c := range map[string]struct {
		rules    []string
		from     string
		want     uint32
		problems []string
	}{
		"the root namespace's":                {rules: []string{root}, want: 1},
		"the service's before that":           {rules: []string{root, home}, want: 2},
		"also for a proxy in the root":        {rules: []string{root, home}, from: "istio-system", want: 2},
		"the proxy's own first, however wide": {rules: []string{home, rule("shop/all", "*", 3, "")}, want: 3},
		"never a third namespace's":           {rules: []string{rule("other/web", host, 4, "")}, want: math.MaxUint32},
		"not one that is kept private":        {rules: []string{root, rule("web", "web", 2, "exportTo: [.]")}, want: 1},
		"one that is exported to it":          {rules: []string{root, rule("web", "web", 2, "exportTo: [shop]")}, want: 2},
		"the narrowest host":                  {rules: []string{rule("all", "*.default.svc.cluster.local", 5, ""), home}, want: 2},
		"one that selects it":                 {rules: []string{rule("shop/a", host, 6, ""), rule("shop/b", host, 7, "workloadSelector: {matchLabels: {app: cart}}")}, want: 7},
		"not one that selects others":         {rules: []string{home, rule("shop/b", host, 7, "workloadSelector: {matchLabels: {app: pay}}")}, want: 2},
		"the first of two": {
			rules: []string{home, rule("z", "web", 8, "")}, want: 2, problems: []string{"DestinationRule/default/z spec.trafficPolicy Conflict"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			proxy := model.Proxy{Kind: model.Sidecar, Namespace: cmp.Or(c.from, "shop"), Labels: "app=cart"}
			result := build(t, parse(t, append(c.rules, service("web"))...), proxy, model.Options{})
			assertEqual(t, "connections", c.want, result.Clusters(web)[0].CircuitBreakers.Thresholds[0].MaxConnections.Value)
			assertEqual(t, "problems", c.problems, problemsOf(result))
		})
	}
}

func TestSubsetsAndPortsReplaceSections(t *testing.T) {
	result := build(t, parse(t,
		"core Service web spec: {ports: [{name: http, port: 80}, {name: http-admin, port: 81}]}",
		`istio DestinationRule a spec: {host: web, subsets: [{name: plain}], trafficPolicy: {loadBalancer: {simple: RANDOM}, outlierDetection: {},
			portLevelSettings: [{port: {number: 81}, loadBalancer: {simple: ROUND_ROBIN}}]}}`,
		"istio DestinationRule b spec: {host: web, subsets: [{name: hashed, trafficPolicy: {loadBalancer: {consistentHash: {useSourceIp: true, maglev: {}}}}}]}",
	), sidecar("default"), model.Options{})
	got := map[string]string{}
	for _, c := range result.Clusters() {
		if name, _, ok := strings.Cut(c.Name, "|web."); ok {
			got[name] = fmt.Sprint(c.LbPolicy, " ", c.OutlierDetection != nil)
		}
	}
	assertEqual(t, "balancing and outlier detection", map[string]string{
		"outbound|80|": "RANDOM true", "outbound|80|plain": "RANDOM true", "outbound|80|hashed": "MAGLEV true",
		"outbound|81|": "ROUND_ROBIN false", "outbound|81|plain": "ROUND_ROBIN false", "outbound|81|hashed": "MAGLEV false",
	}, got)
}

func TestLocality(t *testing.T) {
	endpoints := entry("pay", `hosts: [pay.test], resolution: STATIC, endpoints: [{address: 10.0.0.1, locality: eu/a}, {address: 10.0.0.2, locality: eu/b, labels: {tier: gold}},
		{address: 10.0.0.3, locality: us/a}, {address: 10.0.0.4, locality: asia/a, labels: {tier: gold}}]`)
	for name, c := range map[string]struct{ policy, want string }{
		"no failover without outlier detection": {
			"loadBalancer: {localityLbSetting: {failover: [{from: eu, to: us}]}}", "10.0.0.4:80@asia/a 10.0.0.1:80@eu/a 10.0.0.2:80@eu/b 10.0.0.3:80@us/a",
		},
		"from near to far": {"outlierDetection: {}", "10.0.0.1:80@eu/a 10.0.0.2:80@eu/b! 10.0.0.4:80@asia/a!! 10.0.0.3:80@us/a!!"},
		"to a named region": {
			"outlierDetection: {}, loadBalancer: {localityLbSetting: {failover: [{from: eu, to: us}]}}",
			"10.0.0.1:80@eu/a 10.0.0.2:80@eu/b! 10.0.0.3:80@us/a!! 10.0.0.4:80@asia/a!!!",
		},
		"by labels": {
			"outlierDetection: {}, loadBalancer: {localityLbSetting: {failoverPriority: [tier, topology.kubernetes.io/region]}}",
			"10.0.0.2:80@eu/b 10.0.0.4:80@asia/a! 10.0.0.1:80@eu/a!! 10.0.0.3:80@us/a!!",
		},
		"turned off": {
			"outlierDetection: {}, loadBalancer: {localityLbSetting: {enabled: false}}", "10.0.0.4:80@asia/a 10.0.0.1:80@eu/a 10.0.0.2:80@eu/b 10.0.0.3:80@us/a",
		},
		"only where a share goes": {
			"loadBalancer: {localityLbSetting: {distribute: [{from: eu/*, to: {eu/*: 80, us/a/*: 20}}]}}", "10.0.0.1:80@eu/a 10.0.0.2:80@eu/b 10.0.0.3:80@us/a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			set := parse(t, endpoints, "istio DestinationRule pay spec: {host: pay.test, trafficPolicy: {"+c.policy+"}}")
			result := build(t, set, model.Proxy{Kind: model.Sidecar, Namespace: "shop", Locality: "eu/a", Labels: "tier=gold"}, model.Options{})
			assertEqual(t, "endpoints", c.want, endpointsOf(t, result, "outbound|80||pay.test"))
		})
	}
}

func TestDoubtAboutTLSNeverGivesPlainText(t *testing.T) {
	for name, policy := range map[string]string{
		"an unknown mode":                  "trafficPolicy: {tls: {mode: SIMPEL}}",
		"a mistyped field in it":           "trafficPolicy: {tls: {mod: SIMPLE}}",
		"a mistyped tls":                   "trafficPolicy: {tsl: {mode: SIMPLE}}",
		"a mistyped trafficPolicy":         "trafficPolcy: {tls: {mode: SIMPLE}}",
		"a port that cannot be read":       "trafficPolicy: {portLevelSettings: [{port: {number: eighty}, tls: {mode: SIMPLE}}]}",
		"MUTUAL with no certificate":       "trafficPolicy: {tls: {mode: MUTUAL}}",
		"a Secret for unselected sidecars": "trafficPolicy: {tls: {mode: SIMPLE, credentialName: ca}}",
		"a missing Secret":                 "workloadSelector: {matchLabels: {app: cart}}, trafficPolicy: {tls: {mode: SIMPLE, credentialName: ca}}",
		"a tunnel":                         "trafficPolicy: {tunnel: {targetHost: a.test, targetPort: 80}}",
	} {
		t.Run(name, func(t *testing.T) {
			set := parse(t, service("web"), slice("web", "10.0.0.1"), "istio DestinationRule web spec: {host: web, "+policy+"}")
			result := build(t, set, model.Proxy{Kind: model.Sidecar, Namespace: "default", Labels: "app=cart"}, model.Options{})
			assertEqual(t, "endpoints", "", endpointsOf(t, result, web))
			if !slices.ContainsFunc(result.Problems(), func(p model.Problem) bool {
				return p.Object.Kind == "DestinationRule" && p.Effect == model.AnswersError
			}) {
				t.Errorf("the problems are %v", result.Problems())
			}
		})
	}
}
