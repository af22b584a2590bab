package generate

import (
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) sidecar() model.Object {
	policy := mostly(g, fields{"mode": pick(g, "REGISTRY_ONLY", "ALLOW_ANY")}, fields{"egressProxy": fields{"host": "web"}})
	spec := g.some(2, fields{
		"workloadSelector":      fields{"labels": g.selector()},
		"ingress":               several(g, 1, 3, g.ingress),
		"outboundTrafficPolicy": policy,
		"inboundConnectionPool": g.connectionPool(),
	})
	return g.manifest(kind.Sidecar, g.configNamespace(), pick(g, "default", "own"), spec.with(fields{"egress": several(g, 0, 3, g.egress)}))
}

func (g Generator) binding() fields {
	return g.some(4, fields{
		"bind":        mostly(g, pick(g, "127.0.0.1", "127.0.0.2", "0.0.0.0", g.clusterIP()), "::", "::1", "unix:///run/web.sock"),
		"captureMode": pick(g, "NONE", "NONE", "IPTABLES"),
	})
}

func (g Generator) listenerPort() fields {
	return fields{"number": mostly(g, g.port(), 0), "protocol": mostly(g, g.protocol(), "HTTP_PROXY")}
}

func (g Generator) egress() fields {
	host := func() string {
		return mostly(g, pick(g, "*/", "*/", "./", "a/", "b/", "~b/", "~/"), "") + pick(g, "*", "*", "*.example.com", g.serviceHost(), g.hostPattern())
	}
	return g.binding().with(fields{"hosts": several(g, 1, 3, host)}, g.some(2, fields{"port": g.listenerPort()}))
}

func (g Generator) ingress() fields {
	target := mostly(g, pick(g, "", "127.0.0.1:8080", "127.0.0.1:80", "0.0.0.0:80", "[::1]:8080"), "unix:///run/web.sock")
	return g.binding().with(fields{"port": g.listenerPort(), "defaultEndpoint": target},
		g.some(4, fields{"connectionPool": g.connectionPool()}), g.some(12, fields{"tls": g.serverTLS()}))
}
