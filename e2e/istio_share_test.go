//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestIstioSubsetsAndWeights(t *testing.T) {
	t.Parallel()
	g := istioScenario{
		manifests: []string{
			istioService("web", istioEchoPod(t, "one", "version: v1"), istioEchoPod(t, "two", "version: v2")),
			istioObject("DestinationRule", "web", "host: web\nsubsets: [{name: v1, labels: {version: v1}}, {name: empty, labels: {version: v9}}]"),
			istioObject("DestinationRule", "more", "host: web.default.svc.cluster.local\nsubsets: [{name: v2, labels: {version: v2}}]"),
			istioRoutes("split", "split.test", `http:
- route:
  - {destination: {host: web, subset: v1}, weight: 75}
  - {destination: {host: web, subset: v2, port: {number: 80}}, weight: 25}
  - {destination: {host: web, subset: empty}, weight: 0}`),
			istioRoutes("broken", "broken.test", `http:
- {match: [{uri: {exact: /port}}], route: [{destination: {host: web, port: {number: 81}}}]}
- route:
  - {destination: {host: web, subset: v1}, weight: 40}
  - {destination: {host: web, subset: missing}, weight: 20}
  - {destination: {host: missing}, weight: 20}
  - {destination: {host: web, subset: empty}, weight: 20}`),
		},
		problems: []model.Reason{model.PortNotFound, model.SubsetNotFound, model.ServiceNotFound},
	}.serve(t)
	checkShares(t, g.sample(t, "http://split.test/"), map[outcome]float64{istioServed("split.test", "one"): 0.75, istioServed("split.test", "two"): 0.25})
	checkShares(t, g.sample(t, "http://broken.test/"), map[outcome]float64{istioServed("broken.test", "one"): 0.4, {status: 500}: 0.4, {status: 503}: 0.2})
	g.check(t, []exchange{{url: "http://broken.test/port", status: 500}})
}

func TestIstioMirrors(t *testing.T) {
	t.Parallel()
	g := istioScenario{
		backends: []string{"a", "single", "all", "most", "none"},
		manifests: []string{istioRoutes("web", "'*'", `http:
- match: [{uri: {exact: /}}]
  route: [{destination: {host: a}}]
  mirror: {host: single}
  mirrorPercentage: {value: 25}
- route: [{destination: {host: a}}]
  mirrors:
  - {destination: {host: all}}
  - {destination: {host: most}, percentage: {value: 62.5}}
  - {destination: {host: none}, percentage: {value: 0}}
  - {destination: {host: missing}}`)},
		problems: []model.Reason{model.ServiceNotFound},
	}.serve(t)
	for _, target := range []string{"/", "/list"} {
		checkShares(t, g.sample(t, "http://h"+target), map[outcome]float64{{status: 200, backend: "a", host: "h", target: target}: 1})
	}
	for name, share := range map[string]float64{"single": 0.25, "all": 1, "most": 0.625, "none": 0} {
		checkCopies(t, g.backends[name], share)
	}
}
