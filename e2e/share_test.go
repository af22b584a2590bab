//go:build e2e

package e2e

import (
	"math"
	"strconv"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

const sampleSize = 600

// An outcome is what came of one request of a sample.
type outcome struct {
	status                          int
	backend, host, target, location string
}

// sample repeats a request and counts each outcome.
func (g gateway) sample(t *testing.T, url string) map[outcome]int {
	t.Helper()
	conn, request := g.open(t, exchange{url: url})
	counts := map[outcome]int{}
	for range sampleSize {
		got := conn.Send(t, request)
		counts[outcome{got.Status, got.Echo.Backend, got.Echo.Host, got.Echo.Target, got.Header.Get("Location")}]++
	}
	return counts
}

// shareBounds allows six standard deviations, which chance exceeds a few times in
// a billion runs.
func shareBounds(share float64) (low, high int) {
	mean, margin := share*sampleSize, 6*math.Sqrt(sampleSize*share*(1-share))
	return int(mean - margin), int(math.Ceil(mean + margin))
}

func checkShares(t *testing.T, got map[outcome]int, want map[outcome]float64) {
	t.Helper()
	for seen, count := range got {
		if _, wanted := want[seen]; !wanted {
			t.Errorf("%d requests had the outcome %+v, want none", count, seen)
		}
	}
	for wanted, share := range want {
		if low, high := shareBounds(share); got[wanted] < low || got[wanted] > high {
			t.Errorf("%d requests had the outcome %+v, want %d to %d", got[wanted], wanted, low, high)
		}
	}
}

// checkCopies waits for a mirror's share of a sample, as copies arrive late.
func checkCopies(t *testing.T, mirror *envoytest.Backend, share float64) {
	t.Helper()
	low, high := shareBounds(share)
	envoytest.Eventually(t, mirror.Name+" has "+strconv.Itoa(low)+" copies", func() bool { return len(mirror.Requests()) >= low })
	if copies := len(mirror.Requests()); copies > high {
		t.Errorf("%s has %d copies, want at most %d", mirror.Name, copies, high)
	}
}

func TestWeights(t *testing.T) {
	t.Parallel()
	g := scenario{
		backends: []string{"a", "b", "c"},
		manifests: []string{service("empty", "ports: [{port: 80}]"), httpRoute("web", "", `
- backendRefs: [{name: c, port: 80}]
- matches: [{path: {value: /split}}]
  backendRefs: [{name: a, port: 80, weight: 3}, {name: b, port: 80}, {name: c, port: 80, weight: 0}]
- matches: [{path: {value: /broken}}]
  backendRefs: [{name: a, port: 80, weight: 2}, {name: missing, port: 80}, {name: empty, port: 80}]
- {matches: [{path: {value: /missing}}], backendRefs: [{name: missing, port: 80}]}
- {matches: [{path: {value: /port}}], backendRefs: [{name: a, port: 81}]}
- {matches: [{path: {value: /foreign}}], backendRefs: [{name: a, namespace: other, port: 80}]}
- {matches: [{path: {value: /empty}}], backendRefs: [{name: empty, port: 80}]}
- {matches: [{path: {value: /zero}}], backendRefs: [{name: a, port: 80, weight: 0}]}
- {matches: [{path: {value: /none}}]}
- matches: [{path: {value: /guarded}}]
  backendRefs: [{name: a, port: 80}]
  filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Auth, name: x}}]`)},
		problems: []model.Reason{model.ServiceNotFound, model.ServiceNotFound, model.PortNotFound, model.RefNotPermitted, model.UnsupportedKind},
	}.serve(t)
	checkShares(t, g.sample(t, "http://h/split"), map[outcome]float64{
		{status: 200, backend: "a", host: "h", target: "/split"}: 0.75,
		{status: 200, backend: "b", host: "h", target: "/split"}: 0.25,
	})
	checkShares(t, g.sample(t, "http://h/broken"), map[outcome]float64{
		{status: 200, backend: "a", host: "h", target: "/broken"}: 0.5,
		{status: 500}: 0.25,
		{status: 503}: 0.25,
	})
	g.check(t, []exchange{
		{url: "http://h/missing", status: 500},
		{url: "http://h/port", status: 500},
		{url: "http://h/foreign", status: 500},
		{url: "http://h/empty", status: 503},
		{url: "http://h/zero", status: 500},
		{url: "http://h/none", status: 500},
		{url: "http://h/guarded", status: 500},
	})
}

func TestFiltersOnBackends(t *testing.T) {
	t.Parallel()
	g := scenario{
		backends: []string{"a", "b", "c", "mirror"},
		manifests: []string{httpRoute("web", "", `
- matches: [{path: {value: /paths}}]
  backendRefs:
  - {name: a, port: 80, weight: 2, filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /a}}}]}
  - {name: b, port: 80, weight: 1, filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /b}}}]}
  - {name: c, port: 80, weight: 1}
- matches: [{path: {value: /hosts}}]
  filters: [{type: URLRewrite, urlRewrite: {hostname: rule.test, path: {type: ReplaceFullPath, replaceFullPath: /rule}}}]
  backendRefs:
  - {name: a, port: 80, filters: [{type: URLRewrite, urlRewrite: {hostname: a.test}}]}
  - {name: b, port: 80}
- matches: [{path: {value: /mixed}}]
  backendRefs:
  - {name: a, port: 80, filters: [{type: RequestRedirect, requestRedirect: {hostname: new.test}}]}
  - {name: missing, port: 80}
  - {name: b, port: 80, filters: [{type: RequestMirror, requestMirror: {backendRef: {name: mirror, port: 80}}}]}
  - {name: c, port: 80}`)},
		problems: []model.Reason{model.ServiceNotFound},
	}.serve(t)
	checkShares(t, g.sample(t, "http://h/paths/x"), map[outcome]float64{
		{status: 200, backend: "a", host: "h", target: "/a/x"}:     0.5,
		{status: 200, backend: "b", host: "h", target: "/b"}:       0.25,
		{status: 200, backend: "c", host: "h", target: "/paths/x"}: 0.25,
	})
	checkShares(t, g.sample(t, "http://h/hosts"), map[outcome]float64{
		{status: 200, backend: "a", host: "a.test", target: "/rule"}:    0.5,
		{status: 200, backend: "b", host: "rule.test", target: "/rule"}: 0.5,
	})
	mirrored := outcome{status: 200, backend: "b", host: "h", target: "/mixed"}
	mixed := g.sample(t, "http://h/mixed")
	checkShares(t, mixed, map[outcome]float64{
		{status: 302, location: "http://new.test/mixed"}: 0.25,
		{status: 500}: 0.25,
		mirrored:      0.25,
		{status: 200, backend: "c", host: "h", target: "/mixed"}: 0.25,
	})
	envoytest.Eventually(t, "the mirror has a copy of each request to b", func() bool { return len(g.backends["mirror"].Requests()) == mixed[mirrored] })
}

func TestMirrors(t *testing.T) {
	t.Parallel()
	g := scenario{
		backends: []string{"a", "all", "percent", "fraction", "none"},
		manifests: []string{httpRoute("web", "", `
- backendRefs: [{name: a, port: 80}]
  filters:
  - {type: RequestMirror, requestMirror: {backendRef: {name: all, port: 80}}}
  - {type: RequestMirror, requestMirror: {backendRef: {name: percent, port: 80}, percent: 25}}
  - {type: RequestMirror, requestMirror: {backendRef: {name: fraction, port: 80}, fraction: {numerator: 3, denominator: 5}}}
  - {type: RequestMirror, requestMirror: {backendRef: {name: none, port: 80}, percent: 0}}
  - {type: RequestMirror, requestMirror: {backendRef: {name: missing, port: 80}}}`)},
		problems: []model.Reason{model.ServiceNotFound},
	}.serve(t)
	checkShares(t, g.sample(t, "http://h/x"), map[outcome]float64{{status: 200, backend: "a", host: "h", target: "/x"}: 1})
	checkCopies(t, g.backends["all"], 1)
	checkCopies(t, g.backends["percent"], 0.25)
	checkCopies(t, g.backends["fraction"], 0.6)
	checkCopies(t, g.backends["none"], 0)
	equal(t, "Host of a copy", g.backends["all"].Requests()[0].Host, "h")
}

func TestMirrorPercentOnWeightedBackends(t *testing.T) {
	t.Parallel()
	g := scenario{
		backends: []string{"a", "b", "of-a", "of-b"},
		manifests: []string{httpRoute("web", "", `
- backendRefs:
  - {name: a, port: 80, filters: [{type: RequestMirror, requestMirror: {backendRef: {name: of-a, port: 80}, percent: 50}}]}
  - {name: b, port: 80, filters: [{type: RequestMirror, requestMirror: {backendRef: {name: of-b, port: 80}, percent: 50}}]}`)},
	}.serve(t)
	g.sample(t, "http://h/")
	checkCopies(t, g.backends["of-a"], 0.25)
	checkCopies(t, g.backends["of-b"], 0.25)
}
