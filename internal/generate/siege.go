package generate

import (
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hostile"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Bystander is in the name of each host and cluster of a siege's good objects, and of no other's.
const Bystander = "bystander"

// SiegeSize is how many hostile objects a siege has. With more, most would lose a conflict and reach no builder.
const SiegeSize = 20

//go:embed bystanders.yaml
var bystanders string

// A Siege is hostile objects, and the good ones that they join.
type Siege struct {
	Options model.Options
	Proxies []model.Proxy
	// Good has the bystanders, and what hostile objects refer to.
	Good model.Set
	// Hostile may change nothing of the bystanders'. Sweeping may, being meant for all of a proxy's traffic.
	Hostile, Sweeping []model.Object
}

// NewSiege returns one of each flavour by turns. No two of its hostile objects have the same key.
func NewSiege(seed uint64) (Siege, error) {
	g := [...]func(uint64) Generator{New, NewMesh, NewIngress}[seed%3](seed)
	class := "nginx"
	if g.mesh != nil {
		g.mesh.clusters = g.mesh.clusters && g.oneIn(2) // most objects of another cluster reach no proxy
	} else if g.ingresses != nil {
		class, g.ingresses.clusters = g.ingresses.class, false
	}
	s := Siege{Options: g.Options(), Proxies: g.Proxies()}
	s.Options.Hooks, s.Options.AssumeRefs = model.Hooks{}, false
	s.Options.Ingress.DefaultCertificate, s.Options.Ingress.DefaultBackend = "a/"+Bystander, ""
	good, problems, err := (&manifest.Loader{Stdin: strings.NewReader(strings.ReplaceAll(bystanders, "CLASS", class))}).Load("-")
	if err != nil || len(problems) > 0 {
		return s, errors.Join(err, errors.New("the bystanders cannot be read"))
	}
	if good, err = good.With(otherBystanders()...); err != nil {
		return s, err
	}
	taken := map[model.Key]bool{}
	for key := range good.All() {
		taken[key] = true
	}
	isFree := func(key model.Key) bool {
		key.ClusterID = ""
		return !taken[key]
	}
	for _, object := range g.Objects(80) {
		// Few routes, so that hostile ones win their hosts, and enough that backends and Secrets are in use.
		if key, _ := model.KeyOf(object); isFree(key) && !isSweeping(key, object) && (!isRoute(key) || g.oneIn(4)) {
			if good, err = good.With(object); err != nil {
				return s, err
			}
		}
	}
	for s.Good = good; len(s.Hostile)+len(s.Sweeping) < SiegeSize; {
		object := g.Hostile()
		key, _ := model.KeyOf(object)
		if !isFree(key) {
			continue
		}
		// A good Gateway may pass the bystanders' TLS through, and its replacement need not.
		if _, replaces := good.Get(key); isSweeping(key, object) || replaces && key.GroupKind() == kind.IstioGateway {
			s.Sweeping = append(s.Sweeping, object)
		} else {
			s.Hostile = append(s.Hostile, object)
		}
		key.ClusterID = ""
		taken[key] = true
	}
	return s, nil
}

func otherBystanders() []model.Object {
	const host = Bystander + ".internal"
	secret := &corev1.Secret{Data: map[string][]byte{corev1.TLSCertKey: keyPairs()[0].Chain, corev1.TLSPrivateKeyKey: keyPairs()[0].Key}}
	secret.Namespace, secret.Name = "a", Bystander
	return []model.Object{
		secret,
		model.Listener{Name: Bystander, Port: 7777},
		model.Service{Host: host, Ports: []model.ServicePort{{Port: 80, Endpoints: []endpoint.Endpoint{{Address: "127.77.1.2"}}}}},
		model.Route{
			Name:      Bystander,
			Listeners: []string{Bystander},
			Hostnames: []string{host},
			Rules:     []route.Spec{{Backends: []route.Backend{{Cluster: cluster.Name{Host: host, Port: 80}}}}},
		},
	}
}

func isRoute(key model.Key) bool {
	return strings.HasSuffix(key.Kind, "Route") || key.Kind == kind.Ingress.Kind || key.GroupKind() == kind.VirtualService
}

func isSweeping(key model.Key, object model.Object) bool {
	switch key.GroupKind() {
	case kind.ConfigMap:
		return slices.Contains([]string{model.DefaultNginxConfigMap, model.DefaultHigressConfigMap}, key.Namespace+"/"+key.Name)
	case kind.Service, kind.Namespace: // they may say where a network is
		return held(object).Object.(kind.Object).GetLabels()[networkLabel] != ""
	case kind.DestinationRule:
		return strings.HasPrefix(held(object).Object.(*api.DestinationRule).Spec.GetHost(), "*")
	}
	return slices.Contains([]schema.GroupKind{kind.Sidecar, kind.IstioPlugin, kind.HigressPlugin, kind.NeutralPlugin, kind.IngressClass}, key.GroupKind())
}

// held returns an object as a set holds it, or zero if no set would.
func held(object model.Object) (located model.Located) {
	set, _ := model.NewSet(object)
	for _, located = range set.All() {
	}
	return located
}

// Hostile returns an object of any kind, with hostile values in a few of its fields.
func (g Generator) Hostile() model.Object {
	for {
		object := held(g.Object())
		if g.oneIn(3) {
			g.swapKeyPair(object.Object)
		}
		if g.oneIn(6) {
			object.Object = g.misshapen(object.Object)
		} else {
			hostile.Twist(g.Rand, object.Object)
		}
		if holder, ok := object.Object.(api.ProtoHolder); ok && !holder.HasSpec() { // decoding always gives one
			continue
		}
		if held(object).Object != nil { // a neutral object may have lost its name
			return object
		}
	}
}

func (g Generator) swapKeyPair(object model.Object) {
	pair := pick(g, hostile.KeyPairs()...)
	switch object := object.(type) {
	case *corev1.Secret:
		if object.Data[corev1.TLSCertKey] != nil {
			object.Data[corev1.TLSCertKey], object.Data[corev1.TLSPrivateKeyKey], object.Data["ca.crt"] = pair.Chain, pair.Key, pair.Chain
		}
	case *model.Listener:
		object.Certificates = append(object.Certificates, pair)
	}
}

// misshapen returns a Kubernetes object as JSON has it, with nulls, wrong types and unknown fields.
func (g Generator) misshapen(object model.Object) model.Object {
	key, _ := model.KeyOf(object)
	var body map[string]any
	if encoded, err := json.Marshal(object); err != nil || json.Unmarshal(encoded, &body) != nil || key.Group == kind.NeutralGroup {
		hostile.Twist(g.Rand, object)
		return object
	}
	metadata := body["metadata"]
	maps.DeleteFunc(body, func(name string, _ any) bool { return name == "metadata" || name == "apiVersion" || name == "kind" })
	hostile.Twist(g.Rand, &body)
	misshapen := &unstructured.Unstructured{Object: fields{}.with(body, fields{"metadata": metadata})}
	misshapen.SetGroupVersionKind(key.GroupKind().WithVersion("v1"))
	return misshapen
}
