package generate

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) brokenIngressObject() model.Object {
	return pick(g,
		g.brokenAnnotation, g.brokenAnnotation, g.brokenAnnotation,
		g.brokenIngressSpec, g.brokenIngressSpec,
		g.brokenKnativeIngress,
		g.brokenHigressObject,
	)()
}

// brokenIngress has paths that no other has, and no host-wide setting, so it wins nothing from them.
func (g Generator) brokenIngress(annotations map[string]string, spec fields) model.Object {
	object := g.ingressOf("broken", annotations, fields{"ingressClassName": g.ingresses.class}.with(spec))
	object.SetCreationTimestamp(metav1.NewTime(time.Unix(3, 0)))
	return object
}

func brokenRules(host string, changes fields) fields {
	path := fields{"path": "/broken", "pathType": "Prefix", "backend": fields{"service": fields{"name": "web", "port": fields{"number": 80}}}}
	return fields{"rules": []fields{{"host": host, "http": fields{"paths": []fields{path.with(changes)}}}}}
}

// brokenAnnotation is on the host of others, unless it closes all of its host.
func (g Generator) brokenAnnotation() model.Object {
	if g.oneIn(8) {
		return g.brokenIngress(map[string]string{g.unknownAnnotation(): "true"}, brokenRules(SharedHost, nil))
	}
	a, host := pick(g, allAnnotations()...), SharedHost
	if a.Guards == ingress.Hosts {
		host = BrokenHost
	}
	return g.brokenIngress(map[string]string{g.keyOf(a): pick(g, samples()[a.Name].Invalid...)}, brokenRules(host, nil))
}

func (g Generator) brokenIngressSpec() model.Object {
	paths := fields{"paths": []fields{g.ingressPath(true)}}
	return g.brokenIngress(nil, pick(g,
		brokenRules(SharedHost, g.oneOf(fields{"pathType": "Regex", "path": "broken", "backend": fields{"resource": fields{"kind": "Bucket", "name": "one"}}})),
		brokenRules(SharedHost, fields{"backend": fields{"serviceName": "web", "servicePort": 80}}),
		brokenRules("a..b", nil),
		brokenRules(BrokenHost, nil).with(fields{"tls": []fields{{"hosts": []string{BrokenHost, "a..b"}, "secretName": "absent"}}}),
		// Each of these slips would widen it to others' hosts, if it were passed over.
		fields{"rules": []fields{{"hosts": BrokenHost, "http": paths}}},
		fields{"rule": []fields{{"host": BrokenHost, "http": paths}}, "defaultBackend": g.ingressBackend(true)},
	))
}

func (g Generator) brokenKnativeIngress() model.Object {
	path := g.knativePath()
	rule := api.KnativeRule{Hosts: []string{BrokenHost}, HTTP: &api.KnativeHTTP{}}
	pick(g,
		func() { path.Splits = []api.KnativeSplit{{ServiceName: "web", Percent: 50}} },
		func() { path.Path = "broken" },
		func() { path.AppendHeaders = map[string]string{"x-a": "a\nb"} },
		func() { rule.Hosts, rule.Visibility = []string{g.knativeHost()}, "Private" },
	)()
	rule.HTTP.Paths = []api.KnativePath{path}
	object := &api.KnativeIngress{ObjectMeta: g.meta("broken"), Spec: api.KnativeSpec{Rules: []api.KnativeRule{rule}}}
	object.Annotations = map[string]string{knativeClassAnnotation: g.ingresses.class}
	return object
}
