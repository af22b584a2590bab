package generate

import (
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) bridge() model.Object {
	entry := func() fields {
		return pick(g,
			fields{"type": "static", "domain": mostly(g, pick(g, "127.0.1.1:8080", "127.0.1.2:80, [::1]:80"), "localhost:80")},
			fields{"type": "dns", "domain": mostly(g, pick(g, "localhost", "localhost,127.0.1.1"), "a b")},
			mostly(g, fields{"type": "static", "domain": "127.0.1.3:80"}, fields{"type": "consul", "domain": "localhost"}),
		).with(fields{"name": g.serviceName(), "port": mostly(g, 80, 81, 0)}, g.some(3, fields{"protocol": mostly(g, pick(g, "HTTPS", "grpcs", "tri"), "dubbo")}))
	}
	return g.manifest(kind.McpBridge, higressNamespace, "default", fields{"registries": several(g, 1, 4, entry)})
}

func (g Generator) rpcMapping() model.Object {
	method := func() fields {
		param := func() fields {
			return fields{"paramSource": pick(g, "QUERY", "HEADER", "PATH", "BODY"), "paramKey": "id", "paramType": pick(g, "java.lang.String", "int", "a.User")}
		}
		return fields{
			"serviceMethod": mostly(g, "greet", "a/b"), "httpPath": pick(g, "/x/{id}", "/x/{id}", g.path()), "httpMethods": []string{pick(g, "GET", "POST")},
			"params": several(g, 0, 2, param), "headersAttach": pick(g, "", "*", "x-a,x-b"),
		}
	}
	dubbo := fields{"service": "a.Greeter", "version": mostly(g, "1.0.0", ""), "methods": several(g, 1, 2, method)}
	return g.manifest(kind.HTTP2RPC, higressNamespace, "web", fields{"dubbo": dubbo})
}

// brokenHigressObject covers no route. A plugin that does must close it.
func (g Generator) brokenHigressObject() model.Object {
	return pick(g,
		g.manifest(kind.HTTP2RPC, higressNamespace, "broken", fields{"grpc": fields{}}),
		g.manifest(kind.McpBridge, higressNamespace, "broken", specOf(g.bridge())),
		g.manifest(kind.HigressPlugin, higressNamespace, "broken", g.pluginSpec().with(pick(g,
			fields{"matchRules": []fields{{"ingres": []string{"a/i1"}}}}, fields{"matchRule": []fields{{"ingress": []string{"a/i1"}}}},
			fields{"matchRules": []fields{{"domain": []string{"a b"}}}}))),
		g.manifest(kind.IstioPlugin, model.DefaultRootNamespace, "broken", g.pluginSpec().with(fields{"selector": fields{"labels": g.selector()}})),
	)
}
