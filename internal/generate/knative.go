package generate

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/model"
)

const knativeClassAnnotation = "networking.knative.dev/ingress.class"

func (g Generator) knativeName() string { return pick(g, "k1", "k2", "i1") }

// knativeHost is at times an Ingress's too.
func (g Generator) knativeHost() string {
	return mostly(g, pick(g, "hello.example.com", "hello.a.svc.cluster.local", "hello.a", g.ingressHost()), "a..b", "*")
}

func (g Generator) knativeIngress() model.Object {
	object := &api.KnativeIngress{ObjectMeta: g.meta(g.knativeName())}
	object.Annotations = map[string]string{
		knativeClassAnnotation:              mostly(g, g.className(), ""),
		"kourier.knative.dev/disable-http2": mostly(g, "false", "true"),
	}
	object.Spec.HTTPOption = mostly(g, pick(g, "", "Enabled", "Redirected"), "Disabled")
	object.Spec.Rules = several(g, mostly(g, 1, 0), 2, func() api.KnativeRule {
		return api.KnativeRule{
			Hosts: several(g, 1, 2, g.knativeHost), Visibility: mostly(g, pick(g, "", "ExternalIP", "ClusterLocal"), "Private"),
			HTTP: mostly(g, &api.KnativeHTTP{Paths: several(g, 1, 2, g.knativePath)}, nil),
		}
	})
	object.Spec.TLS = several(g, 0, 2, func() api.KnativeTLS {
		return api.KnativeTLS{Hosts: several(g, 1, 2, g.knativeHost), SecretName: pick(g, "one", "two"), SecretNamespace: mostly(g, object.Namespace, "", "b")}
	})
	return object
}

func (g Generator) knativePath() api.KnativePath {
	headers := func() map[string]string {
		return pick(g, nil, map[string]string{"x-a": "100%", mostly(g, "x-b", "Host", "K-Network-Hash"): mostly(g, "2", "", "a\nb")})
	}
	path := api.KnativePath{
		Path: mostly(g, pick(g, "", g.path()), g.oddPath()), RewriteHost: pick(g, "", "", mostly(g, "inner.test", "a b")), AppendHeaders: headers(),
		Headers: pick(g, nil, map[string]api.KnativeMatch{mostly(g, "Knative-Serving-Tag", "a b"): {Exact: pick(g, "blue", "")}}),
	}
	for _, percent := range mostly(g, pick(g, []int{0}, []int{100}, []int{30, 70}, []int{0, 100}), nil, []int{50}, []int{-1, 101}) {
		path.Splits = append(path.Splits, api.KnativeSplit{
			ServiceNamespace: mostly(g, "", "a", "b"), ServiceName: g.serviceName(), Percent: percent, AppendHeaders: headers(),
			ServicePort: mostly(g, pick(g, intstr.FromInt32(80), intstr.FromString("http")), intstr.IntOrString{}),
		})
	}
	return path
}

func (g Generator) knativeState() model.Object {
	return model.KnativeState{Namespace: g.namespaceName(), Name: g.knativeName(), Generation: g.Int64N(3)}
}
