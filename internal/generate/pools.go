package generate

import "github.com/xdskit/xdskit/model"

// The small pools from which the objects of a mesh draw their names and values.

func (g Generator) cluster() string {
	if !g.mesh.clusters || g.oneIn(2) {
		return ""
	}
	return pick(g, Clusters()...)
}

func (g Generator) network() string { return pick(g, "near", "far") }
func (g Generator) locality() string {
	return pick(g, "us", "us/east", "us/east/one", "us/west", "eu/east")
}
func (g Generator) account() string  { return pick(g, "", "reader", "writer") }
func (g Generator) version() string  { return pick(g, "v1", "v1", "v2") }
func (g Generator) podName() string  { return pick(g, "p1", "p2", "p3") }
func (g Generator) nodeName() string { return pick(g, "n1", "n2") }
func (g Generator) secretName() string {
	return mostly(g, pick(g, "one", "two"), "absent", "b/one")
}

func (g Generator) meshServiceName() string { return pick(g, "web", "web", "api", "db") }

// configNamespace is now and then the root.
func (g Generator) configNamespace() string {
	return pick(g, "a", "a", "a", "b", "b", model.DefaultRootNamespace)
}

func (g Generator) serviceHost() string {
	return g.meshServiceName() + "." + g.namespaceName() + mostly(g, ".svc.cluster.local", ".svc.clusterset.local")
}

// outsideHost may be one of the short names of a Service.
func (g Generator) outsideHost() string {
	return pick(g, "shop.example.com", "shop.example.com", "Blog.example.com", "a.b.example.com", "web.internal", pick(g, "web.a", "api.a.svc", "web.b"))
}

// exactHost is as a destination is written.
func (g Generator) exactHost() string {
	return mostly(g, pick(g, g.meshServiceName(), g.serviceHost(), g.serviceHost(), g.outsideHost()), "absent", "shop.example.com.", "127.96.0.1")
}

// likelyHost favours one that most sets have, so that references often resolve and meet.
func (g Generator) likelyHost(other string) string {
	return pick(g, "web.a.svc.cluster.local", other, other)
}

func (g Generator) hostPattern() string {
	if g.mesh.wildcards && g.oneIn(4) {
		return pick(g, "*", "*.example.com", "*.example.com", "*.b.example.com", "*.a.svc.cluster.local", "*.local")
	}
	return g.exactHost()
}

// port may be one that a sidecar needs for itself.
func (g Generator) port() int32 {
	return mostly(g, pick[int32](g, 80, 80, 80, 81, 443, 443, 3306), model.OutboundCapturePort, model.InboundCapturePort, 8080)
}

func (g Generator) portName() string {
	return pick(g, "http", "http", "http", "grpc-api", "tcp-db", "tls", "admin")
}

func (g Generator) protocol() string {
	return mostly(g, pick(g, "HTTP", "HTTP", "HTTP2", "GRPC", "HTTPS", "TLS", "TCP", "TCP"), "", "MONGO", "UDP", "SMTP")
}

func (g Generator) clusterIP() string {
	return pick(g, "127.96.0.1", "127.96.0.2", "127.96.0.3", "127.96.0.4", "127.96.0.5", "127.96.1.1")
}

func (g Generator) subnet() string {
	return mostly(g, pick(g, g.clusterIP(), "127.96.0.0/24", "127.96.0.1/30", "fd00::/64", "fd00::1"), "0.0.0.0/0", "::/0", "0.0.0.0", "127.0.0.1", "127.96/16")
}

func (g Generator) outerAddress() string {
	return pick(g, "127.0.9.1", "127.0.9.2", "127.0.9.3", "fd00::9")
}

func (g Generator) selector() map[string]string {
	return pick(g, map[string]string{"app": g.serviceName()}, map[string]string{"version": g.version()})
}

func (g Generator) workloadLabels() map[string]string {
	labels := map[string]string{"app": g.serviceName(), "version": g.version()}
	if !g.oneIn(3) {
		labels["security.istio.io/tlsMode"] = "istio"
	}
	if g.oneIn(4) {
		labels[networkLabel] = g.network()
	}
	return labels
}

func (g Generator) exportTo() []string {
	return several(g, 1, 2, func() string { return mostly(g, pick(g, ".", ".", "a", "b", "c", "*"), "~", "no such") })
}

func (g Generator) duration() string {
	return mostly(g, pick(g, "1s", "0.250s", "3600s"), "0s", "0.000001s", "-1s", "315576000000s")
}

func (g Generator) count() int { return mostly(g, pick(g, 1, 3, 100), 0, -1, 1<<31-1) }

func (g Generator) percent() float64 { return mostly(g, pick(g, 0.1, 50, 100), 0, 101) }
