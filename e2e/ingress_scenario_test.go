//go:build e2e

package e2e

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const ingressClass = "edge"

// An ingressScenario is the input of the proxy of the ingress class "edge".
type ingressScenario struct {
	// dialect is nginx if empty.
	dialect   model.Dialect
	manifests []string
	objects   []model.Object
	// config is the data of the dialect's ConfigMap.
	config map[string]string
	// backends each get an echo server, and a Service with port 80.
	backends []string
	options  model.Options
	// problems are the reasons of all that translation must report, in any order.
	problems []model.Reason
	// rejected says that Envoy must reject a resource. Without it, it may reject none.
	rejected bool
	sotw     bool
}

// An ingressProxy is a scenario that is being served over ADS.
type ingressProxy struct{ servedGateway }

func (s ingressScenario) proxy() model.Proxy {
	return model.Proxy{Kind: model.Ingress, Name: ingressClass, Dialect: s.dialect}
}

// serve starts the backends, a server and Envoy.
func (s ingressScenario) serve(t *testing.T) ingressProxy {
	t.Helper()
	g := servedGateway{gateway: newGateway(t), proxy: s.proxy(), sotw: s.sotw}
	g.ports[8090] = envoytest.FreePort(t)
	placed := g.place(t, scenario{manifests: s.manifests, backends: s.backends, options: s.options})
	set, problems := loadManifests(t, placed.manifests...)
	var err error
	g.set, err = set.With(append(slices.Clip(s.objects), s.configMap())...)
	must(t, err)
	result, err := translate.Build(g.set, g.proxy, placed.options)
	must(t, err)
	istioScenario{problems: s.problems}.checkProblems(t, append(problems, result.Problems()...))
	g.start(t, placed.options, s.rejected)
	return ingressProxy{g}
}

func (s ingressScenario) configMap() *corev1.ConfigMap {
	name := model.DefaultNginxConfigMap
	if s.dialect == model.Higress {
		name = model.DefaultHigressConfigMap
	}
	namespace, name, _ := strings.Cut(name, "/")
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: s.config}
}

// An ingressOf is an Ingress of the class, in the namespace default.
type ingressOf struct {
	name string
	// host is NAME.test if empty, and "*" for none.
	host string
	// paths are "[TYPE ]PATH SERVICE", where the type is Prefix unless written; by default "/ a".
	paths []string
	// nginx and higress are its annotations under each prefix.
	nginx, higress map[string]string
	// secret, if set, has its host's certificate.
	secret string
	// created is the year of its creation, if that matters.
	created int
}

func (in ingressOf) object() *networkingv1.Ingress {
	built := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: in.name, Annotations: map[string]string{}}}
	built.Spec.IngressClassName = new(ingressClass)
	if in.created != 0 {
		built.CreationTimestamp = metav1.Date(in.created, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	for prefix, annotations := range map[string]map[string]string{ingress.NginxPrefix: in.nginx, ingress.HigressPrefix: in.higress} {
		for name, value := range annotations {
			built.Annotations[prefix+name] = value
		}
	}
	rule := networkingv1.IngressRule{}
	if in.host != "*" {
		rule.Host = cmp.Or(in.host, in.name+".test")
	}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{}
	if in.paths == nil {
		in.paths = []string{"/ a"}
	}
	for _, written := range in.paths {
		words := strings.Fields(written)
		if len(words) == 2 {
			words = slices.Insert(words, 0, "Prefix")
		}
		backend := &networkingv1.IngressServiceBackend{Name: words[2], Port: networkingv1.ServiceBackendPort{Number: 80}}
		rule.HTTP.Paths = append(rule.HTTP.Paths, networkingv1.HTTPIngressPath{
			PathType: new(networkingv1.PathType(words[0])), Path: words[1], Backend: networkingv1.IngressBackend{Service: backend},
		})
	}
	built.Spec.Rules = []networkingv1.IngressRule{rule}
	if in.secret != "" {
		built.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{rule.Host}, SecretName: in.secret}}
	}
	return built
}

func ingresses(all ...ingressOf) []model.Object {
	objects := make([]model.Object, len(all))
	for i, in := range all {
		objects[i] = in.object()
	}
	return objects
}
