package generate

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
)

// SharedHost is where a broken Ingress has paths beside those of others. No annotation makes it an alias.
const SharedHost = "Blog.example.com"

func (g Generator) ingressHost() string {
	return pick(g, "shop.example.com", "shop.example.com", "example.com", "www.example.com", "*.example.com", SharedHost, "other.test")
}

// anyIngress is in one of the three versions.
func (g Generator) anyIngress() model.Object {
	version := pick(g, "networking.k8s.io/v1", "networking.k8s.io/v1", "networking.k8s.io/v1beta1", "extensions/v1beta1")
	isV1 := version == "networking.k8s.io/v1"
	spec := fields{
		"rules": several(g, mostly(g, 1, 0), 2, func() fields { return g.ingressRule(isV1) }),
		"tls":   several(g, 0, pick(g, 1, 2), g.ingressTLS),
	}
	defaultBackend := "backend"
	if isV1 {
		defaultBackend = "defaultBackend"
	}
	if g.oneIn(6) {
		spec[defaultBackend] = g.ingressBackend(isV1)
	}
	annotations := g.annotations()
	if annotations[ingress.HigressPrefix+"destination"] != "" {
		spec[defaultBackend] = fields{"resource": fields{"apiGroup": kind.McpBridge.Group, "kind": kind.McpBridge.Kind, "name": "default"}}
	}
	if !g.oneIn(4) {
		spec["ingressClassName"] = g.className()
	}
	if g.oneIn(3) {
		annotations["kubernetes.io/ingress.class"] = g.className()
	}
	object := g.ingressOf(pick(g, "i1", "i2", "i3", "i4", "i5", "i6"), annotations, spec)
	object.SetAPIVersion(version)
	return object
}

func (g Generator) ingressOf(name string, annotations map[string]string, spec fields) *unstructured.Unstructured {
	object := g.manifest(kind.Ingress, g.ingressNamespace(), name, spec)
	object.SetGroupVersionKind(kind.Ingress.WithVersion("v1"))
	object.SetAnnotations(annotations)
	return object
}

func (g Generator) ingressRule(isV1 bool) fields {
	rule := fields{}
	if !g.oneIn(8) {
		rule["host"] = mostly(g, g.ingressHost(), "a..b", "*", "127.0.0.1")
	}
	if !g.oneIn(16) {
		rule["http"] = fields{"paths": several(g, 1, 2, func() fields { return g.ingressPath(isV1) })}
	}
	return rule
}

func (g Generator) ingressPath(isV1 bool) fields {
	path := fields{"path": pick(g, g.path(), g.path(), g.path(), g.oddPath()), "backend": g.ingressBackend(isV1)}
	if isV1 || g.oneIn(2) {
		path["pathType"] = mostly(g, pick(g, "Prefix", "Prefix", "Prefix", "Exact", "ImplementationSpecific"), "Regex")
	}
	return path
}

func (g Generator) oddPath() string {
	return pick(g, "/x(/|$)(.*)", "/x(/|$)(.*)", "/(.+)", "/x/*", "/x.y", "/x(?!y)", "", "x", "/a b", "//", "/x?y", "/100%", "/é", "/.well-known/acme-challenge/t")
}

func (g Generator) ingressBackend(isV1 bool) fields {
	name := mostly(g, g.serviceName(), "absent")
	if g.oneIn(32) {
		return pick(g, fields{}, fields{"resource": fields{"kind": "Bucket", "name": name}})
	}
	if isV1 {
		return fields{"service": fields{"name": name, "port": mostly(g, pick(g, fields{"number": 80}, fields{"name": "http"}), fields{"number": 81}, fields{})}}
	}
	return fields{"serviceName": name}.with(pick(g, fields{"servicePort": 80}, fields{"servicePort": "http"}))
}

func (g Generator) ingressTLS() fields {
	return fields{"hosts": several(g, 0, 2, g.ingressHost), "secretName": mostly(g, pick(g, "one", "two"), "", "absent")}
}
