package generate

import (
	"strings"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) istioGateway() model.Object {
	servers := several(g, 2, 6, g.server)
	if !g.oneIn(3) {
		servers[0] = fields{"hosts": []string{"*"}, "port": fields{"number": 80, "protocol": "HTTP"}}
	}
	return g.manifest(kind.IstioGateway, g.namespaceName(), "edge", fields{"selector": g.selector(), "servers": servers})
}

func (g Generator) server() fields {
	host := func() string {
		return pick(g, "", "", "*/", "./", mostly(g, "b/", "~b/", "/")) + pick(g, "*", "*", "*.local", g.hostname(), g.hostPattern())
	}
	server := fields{"hosts": several(g, 1, 2, host)}.with(g.some(12, fields{"bind": mostly(g, "127.0.0.2", "::", "unix:///run/edge.sock")}))
	var number int32
	protocol := g.protocol()
	switch protocol {
	case "HTTPS", "TLS":
		number, server["tls"] = pick[int32](g, 443, 443, 8443), mostly(g, g.serverTLS(), nil)
	case "TCP":
		number = 3306
	default:
		number, server["tls"] = pick[int32](g, 80, 80, 81), mostly(g, g.some(4, fields{"httpsRedirect": true}), g.serverTLS())
	}
	if g.oneIn(4) { // else few servers would have TLS, for all its modes
		number, protocol, server["tls"] = 443, "HTTPS", g.serverTLS()
	}
	return server.with(fields{"port": fields{"number": mostly(g, number, g.port(), 8080, 0), "protocol": protocol, "name": g.portName()}})
}

// serverTLS names no files, which Envoy would want to read.
func (g Generator) serverTLS() fields {
	mode := pick(g, "SIMPLE", "SIMPLE", "MUTUAL", "OPTIONAL_MUTUAL", "ISTIO_MUTUAL", "PASSTHROUGH", "PASSTHROUGH", "AUTO_PASSTHROUGH")
	credentials := pick(g, fields{"credentialName": g.secretName()}, fields{"credentialNames": several(g, 1, 2, g.secretName)})
	return credentials.with(fields{"mode": mode}, g.some(6, fields{
		"caCertCredentialName":  g.secretName(),
		"subjectAltNames":       []string{mostly(g, "client.example.com", "")},
		"verifyCertificateHash": []string{mostly(g, strings.Repeat("ab", 32), "ab")},
		"verifyCertificateSpki": []string{mostly(g, strings.Repeat("A", 43)+"=", strings.Repeat("A", 44))},
		"minProtocolVersion":    pick(g, "TLSV1_0", "TLSV1_2", "TLSV1_3"),
		"maxProtocolVersion":    pick(g, "TLSV1_1", "TLSV1_2", "TLSV1_3"),
		"cipherSuites":          []string{mostly(g, "ECDHE-ECDSA-AES128-GCM-SHA256", "ROT13")},
		"ecdhCurves":            []string{mostly(g, "X25519", "P-1")},
		"alpnProtocols":         []string{mostly(g, "h2", "")},
		"insecureSkipVerify":    g.oneIn(2),
	}))
}
