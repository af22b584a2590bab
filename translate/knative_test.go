package translate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const (
	knativeClass = "kourier.ingress.networking.knative.dev"
	// knativeToA are the paths of a rule, without the defaults that a webhook would add.
	knativeToA = "http: {paths: [{splits: [{serviceNamespace: default, serviceName: a, servicePort: 80}]}]}"
)

func knativeProxy() model.Proxy { return model.Proxy{Kind: model.Ingress, Name: knativeClass} }

// knativeManifest returns an Ingress in its second generation.
func knativeManifest(name string, year int, spec string) string {
	return fmt.Sprintf(`{apiVersion: networking.internal.knative.dev/v1alpha1, kind: Ingress, spec: {%s}, metadata: {name: %s, namespace: default,
		generation: 2, creationTimestamp: "%d-01-01T00:00:00Z", annotations: {networking.knative.dev/ingress.class: %s}}}`, spec, name, year, knativeClass)
}

func knativeForHosts(name string, year int, hosts string) string {
	return knativeManifest(name, year, "rules: [{hosts: ["+hosts+"], "+knativeToA+"}]")
}

// knativeSet adds the Service a to some manifests.
func knativeSet(t *testing.T, manifests []string, states ...model.Object) model.Set {
	t.Helper()
	manifests = append(manifests, "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{name: http, port: 80}]}}")
	set, _, err := (&manifest.Loader{Stdin: strings.NewReader("---\n" + strings.Join(manifests, "\n---\n"))}).Load("-")
	if err == nil {
		set, err = set.With(states...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// knativeStatus returns nil for an Ingress that gets none.
func knativeStatus(t *testing.T, set model.Set, name string, adopted ...model.Proxy) *model.KnativeStatus {
	t.Helper()
	statuses, err := translate.Statuses(set, model.Options{}, adopted...)
	if err != nil {
		t.Fatal(err)
	}
	status, _ := statuses.Get(model.NewKey(kind.KnativeIngress, "default", name))
	return status.Knative
}

// knativeConditions lists those that are not true, as "TYPE STATUS REASON".
func knativeConditions(status *model.KnativeStatus) []string {
	var all []string
	for _, c := range status.Conditions {
		if c.Status != "True" {
			all = append(all, fmt.Sprint(c.Type, " ", c.Status, " ", c.Reason))
		}
	}
	return all
}

// knativeRoutes lists a domain's on the public listener, in order, by name.
func knativeRoutes(result *translate.Result, domain string) []string {
	var names []string
	for _, host := range result.Routes("http/80")[0].VirtualHosts {
		if slices.Contains(host.Domains, domain) {
			for _, r := range host.Routes {
				if name, written := strings.CutPrefix(r.Name, "KnativeIngress/default/"); written {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// The hashes are those of SetDefaults and ComputeHash in knative.dev/networking at a7cdca238a0d.
func TestKnativeHashIsThatOfItsProber(t *testing.T) {
	const plainHash = "a4279f8173f62cb055fdcbed2bf8a1ddf21ecc7ed78ee71c6ab3cca098e5ae51"
	for name, test := range map[string]struct{ spec, want string }{
		"without defaults": {"rules: [{hosts: [hello.test], " + knativeToA + "}]", plainHash},
		"with defaults": {`rules: [{hosts: [hello.test], visibility: ExternalIP,
			http: {paths: [{splits: [{serviceNamespace: default, serviceName: a, servicePort: 80, percent: 100}]}]}}]`, plainHash},
		"with every field": {`httpOption: Redirected, tls: [{hosts: [hello.test], secretName: cert, secretNamespace: default}], rules: [
			{hosts: [z.test, Hello.test], visibility: ExternalIP, http: {paths: [
				{path: /v2, rewriteHost: inner.test, headers: {Tag: {exact: "<a&b>"}, Empty: {exact: ""}}, appendHeaders: {Z: "é", A: "1"}, splits: [
					{serviceNamespace: default, serviceName: a, servicePort: http, percent: 100, appendHeaders: {Revision: a}},
					{serviceNamespace: default, serviceName: b, servicePort: 80, percent: 0, appendHeaders: {}}]}]}},
			{hosts: [hello.default.svc.cluster.local], visibility: ClusterLocal, http: {paths: [{splits: [{serviceName: a, servicePort: 80}]}]}}]`,
			"2c8379d07601dcf4f7ad07ebff43ed5c3b78454a1b848d186f5ce388e10c09cd"},
	} {
		set := knativeSet(t, []string{knativeManifest("hello", 2020, test.spec)})
		assertEqual(t, name, test.want, knativeStatus(t, set, "hello", knativeProxy()).ProbeHash)
		if routes := build(t, set, knativeProxy(), model.Options{}).Resource(translate.RouteType, "http/80"); !strings.Contains(routes.Encoded(), test.want) {
			t.Errorf("%s: no route sets the hash", name)
		}
	}
}

func TestKnativeIsReadyOnceProxiesServeItsGeneration(t *testing.T) {
	hello := []string{knativeForHosts("hello", 2020, "hello.test, hello.default.svc.cluster.local")}
	class := model.IngressState{Class: knativeClass, PublicService: "public.edge.svc.cluster.local", ClusterLocalService: "private.edge.svc.cluster.local"}
	served := func(generation int64) model.Object {
		return model.KnativeState{Namespace: "default", Name: "hello", Generation: generation}
	}
	waiting := []string{"LoadBalancerReady Unknown Uninitialized", "Ready Unknown Uninitialized"}

	assertEqual(t, "in another's class", nil, knativeStatus(t, knativeSet(t, hello), "hello"))
	assertEqual(t, "without a controller", nil, knativeConditions(knativeStatus(t, knativeSet(t, hello), "hello", knativeProxy())))
	assertEqual(t, "before any is served", waiting, knativeConditions(knativeStatus(t, knativeSet(t, hello, class), "hello")))
	assertEqual(t, "while the last is served", waiting, knativeConditions(knativeStatus(t, knativeSet(t, hello, class, served(1)), "hello")))

	got := knativeStatus(t, knativeSet(t, hello, class, served(2)), "hello")
	assertEqual(t, "once it is served", &model.KnativeStatus{
		ObservedGeneration: 2,
		Conditions: []model.KnativeCondition{
			{Type: "LoadBalancerReady", Status: "True"}, {Type: "NetworkConfigured", Status: "True"}, {Type: "Ready", Status: "True"},
		},
		PublicLoadBalancer:  model.KnativeLoadBalancer{Ingress: []model.KnativeAddress{{DomainInternal: class.PublicService}}},
		PrivateLoadBalancer: model.KnativeLoadBalancer{Ingress: []model.KnativeAddress{{DomainInternal: class.ClusterLocalService}}},
		ProbeHash:           got.ProbeHash,
		ProbeHosts:          []string{"hello.default", "hello.default.svc", "hello.default.svc.cluster.local", "hello.test"},
	}, got)
}

func TestKnativeFaultKeepsItFromReady(t *testing.T) {
	withPath := func(path string) string { return "rules: [{hosts: [hello.test], http: {paths: [{" + path + "}]}}]" }
	const toA = "splits: [{serviceName: a, servicePort: 80}]"
	for name, test := range map[string]struct {
		spec   string
		reason model.Reason
	}{
		"no rules":                    {"", model.InvalidValue},
		"no paths":                    {"rules: [{hosts: [hello.test]}]", model.InvalidValue},
		"an unknown visibility":       {"rules: [{hosts: [hello.test], visibility: Private, " + knativeToA + "}]", model.InvalidValue},
		"a misspelt visibility":       {"rules: [{hosts: [hello.test], visiblity: ClusterLocal, " + knativeToA + "}]", model.UnreadableField},
		"a relative path":             {withPath("path: v2, " + toA), model.InvalidValue},
		"a header with a line break":  {withPath(`appendHeaders: {A: "1\n2"}, ` + toA), model.InvalidValue},
		"percents that fall short":    {withPath("splits: [{serviceName: a, servicePort: 80, percent: 99}]"), model.InvalidValue},
		"a missing Service":           {withPath("splits: [{serviceName: absent, servicePort: 80}]"), model.ServiceNotFound},
		"another namespace's Service": {withPath("splits: [{serviceNamespace: other, serviceName: a, servicePort: 80}]"), model.RefNotPermitted},
		"a missing Secret":            {withPath(toA) + ", tls: [{hosts: [hello.test], secretName: absent}]", model.SecretNotFound},
		"another namespace's Secret":  {withPath(toA) + ", tls: [{hosts: [hello.test], secretName: cert, secretNamespace: other}]", model.RefNotPermitted},
	} {
		t.Run(name, func(t *testing.T) {
			set := knativeSet(t, []string{knativeManifest("hello", 2020, test.spec), knativeForHosts("sound", 2021, "sound.test")})
			want := []string{"LoadBalancerReady Unknown Uninitialized", "NetworkConfigured False " + string(test.reason), "Ready False " + string(test.reason)}
			assertEqual(t, "conditions", want, knativeConditions(knativeStatus(t, set, "hello", knativeProxy())))
			assertEqual(t, "those of its neighbour", nil, knativeConditions(knativeStatus(t, set, "sound", knativeProxy())))
			assertEqual(t, "number of problems", 1, len(build(t, set, knativeProxy(), model.Options{}).Problems()))
		})
	}
}

func TestKnativeHostGoesToTheOldest(t *testing.T) {
	conflict := []string{"LoadBalancerReady False DomainConflict", "Ready False DomainConflict"}
	for name, test := range map[string]struct{ winner, loser, domain string }{
		"by age":          {knativeForHosts("winner", 2020, "shared.test"), "Shared.test", "shared.test"},
		"by a short name": {knativeForHosts("winner", 2020, "shared.default.svc.cluster.local"), "shared.default", "shared.default"},
	} {
		t.Run(name, func(t *testing.T) {
			set := knativeSet(t, []string{test.winner, knativeForHosts("loser", 2021, test.loser+", own.test")})
			result, lost := build(t, set, knativeProxy(), model.Options{}), knativeStatus(t, set, "loser", knativeProxy())
			assertEqual(t, "the winner's conditions", nil, knativeConditions(knativeStatus(t, set, "winner", knativeProxy())))
			assertEqual(t, "the loser's conditions", conflict, knativeConditions(lost))
			assertEqual(t, "the loser's hosts to probe", []string{"own.test"}, lost.ProbeHosts)
			assertEqual(t, "routes of the shared host", []string{"winner/rule/0/probe", "winner/rule/0"}, knativeRoutes(result, test.domain))
			assertEqual(t, "routes of the loser's own", []string{"loser/rule/0/probe", "loser/rule/0"}, knativeRoutes(result, "own.test"))
		})
	}
}

func TestKnativeClassesDoNotConflict(t *testing.T) {
	foreign := strings.Replace(knativeForHosts("foreign", 2020, "shared.test"), knativeClass, "istio.ingress.networking.knative.dev", 1)
	result := build(t, knativeSet(t, []string{foreign, knativeForHosts("own", 2021, "shared.test")}), knativeProxy(), model.Options{})
	assertEqual(t, "problems", nil, problemsOf(result))
	assertEqual(t, "routes", []string{"own/rule/0/probe", "own/rule/0"}, knativeRoutes(result, "shared.test"))
}

func TestKnativeRuleWithoutHostsIsForAny(t *testing.T) {
	result := build(t, knativeSet(t, []string{knativeForHosts("all", 2020, "")}), knativeProxy(), model.Options{})
	assertEqual(t, "routes", []string{"all/rule/0/probe", "all/rule/0"}, knativeRoutes(result, "*"))
}
