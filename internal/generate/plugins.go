package generate

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// SecretValue is in the Secret that plugins name, and so must be in no problem.
const SecretValue = "made-up-\"word\""

const higressNamespace = "higress-system"

var digest = strings.Repeat("ab", 32)

func (g Generator) neutralPlugin() model.Object {
	return model.Plugin{
		Name:      pick(g, "p1", "p2"),
		Module:    mostly(g, pick(g, model.Module{File: "/p.wasm"}, model.Module{URL: "https://web.internal/p.wasm", SHA256: digest}), model.Module{}),
		Phase:     mostly(g, pick(g, "", model.PhaseAuthn, model.PhaseAuthz, model.PhaseStats), "late"),
		Priority:  g.Int32N(2),
		OnFailure: pick(g, "", model.FailOpen, model.FailReload),
		Env:       pick(g, nil, map[string]string{"A": "1"}),
		Rules: several(g, 0, 2, func() model.PluginRule {
			return model.PluginRule{
				Routes:    several(g, 0, 1, func() string { return pick(g, "r1", "r2") }),
				Hostnames: several(g, 0, 1, g.pluginHost),
				Services:  several(g, 0, 1, func() string { return g.neutralHost() + pick(g, "", ":80") }),
				Config:    mostly(g, pick(g, "", "one", "two"), "\xff"),
			}
		}),
	}
}

func (g Generator) pluginHost() string {
	return mostly(g, pick(g, g.hostname(), "shop.*"), "*", "a*b", "")
}

// pluginSpec has what both kinds of WasmPlugin do.
func (g Generator) pluginSpec() fields {
	code := pick(g,
		fields{"url": "file:///p.wasm"}, fields{"url": "oci://images.test/p:1"}, fields{"url": "images.test/mapped"},
		fields{"url": pick(g, "http://web.a.svc.cluster.local/p.wasm", "https://localhost:8443/p.wasm"), "sha256": mostly(g, digest, "")})
	return code.with(g.some(3, fields{
		"phase": pick(g, "AUTHN", "AUTHZ", "STATS"), "priority": g.IntN(3), "failStrategy": pick(g, "FAIL_OPEN", "FAIL_CLOSE"), "pluginName": "inner",
		"vmConfig": fields{"env": several(g, 1, 2, func() fields { return fields{"name": pick(g, "A", "B", "C"), "valueFrom": pick(g, "INLINE", "HOST")} })},
	}))
}

func (g Generator) pluginConfig() fields {
	return fields{"key": pick(g, "one", "two", "${secret.keys.word}", "${secret.keys.word}", "${secret.b/keys.word}", "${secret.keys.absent}")}
}

func (g Generator) pluginSecret() model.Object {
	meta := metav1.ObjectMeta{Namespace: pick(g, "a", "b", higressNamespace, higressNamespace, model.DefaultRootNamespace), Name: "keys"}
	return &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"word": SecretValue + mostly(g, pick(g, "1", "2"), "\n", "\xff")}}
}

func (g Generator) istioPlugin() model.Object {
	target := fields{"group": kind.Gateway.Group, "kind": mostly(g, "Gateway", "GatewayClass", "Service"), "name": "edge"}
	spec := g.pluginSpec().with(
		g.some(2, fields{"pluginConfig": g.pluginConfig()}),
		g.some(3, fields{"match": []fields{{"mode": pick(g, "CLIENT", "SERVER"), "ports": several(g, 0, 1, func() fields { return fields{"number": 80} })}}}),
		pick(g, fields{}, fields{}, fields{"selector": fields{"matchLabels": g.selector()}}, fields{"targetRefs": []fields{target}}),
	)
	return g.manifest(kind.IstioPlugin, pick(g, "a", "b", model.DefaultRootNamespace), pick(g, "p1", "p2"), spec)
}

func (g Generator) higressPlugin() model.Object {
	spec, config := g.pluginSpec(), g.pluginConfig
	if g.oneIn(4) {
		spec["url"], config = "oci://images.test/plugins/mcp-server:1", g.toolServer
	}
	spec["matchRules"] = several(g, 0, 3, func() fields {
		return fields{"config": config(), "configDisable": g.oneIn(8)}.with(g.some(2, fields{
			"ingress": several(g, 1, 2, func() string { return g.namespaceName() + "/" + pick(g, "i1", "i2", "i3", "r1") }),
			"domain":  several(g, 1, 2, g.pluginHost),
			"service": []string{pick(g, "web.a.svc.cluster.local", "api.a.svc.cluster.local:80", "web.static")},
		}))
	})
	spec.with(g.some(3, fields{"defaultConfig": config(), "defaultConfigDisable": true}))
	return g.manifest(kind.HigressPlugin, mostly(g, higressNamespace, "a"), pick(g, "p1", "p2"), spec)
}

func (g Generator) toolServer() fields {
	tool := func() fields {
		return fields{
			"name": pick(g, "get", "put", "list"),
			"args": several(g, 0, 2, func() fields {
				return fields{"name": pick(g, "id", "q"), "position": pick(g, "", "header", "body", "query")}
			}),
			"requestTemplate": fields{
				"url": pick(g, "/users/{{.args.id}}", "/users", "https://api.test/users?q={{.args.q}}", "/{{if}}"), "method": pick(g, "GET", "POST"),
				"headers": several(g, 0, 1, func() fields { return fields{"key": "x-key", "value": "{{.config.key}}"} }),
			},
		}
	}
	return fields{"server": fields{"name": "users", "config": g.pluginConfig()}, "tools": several(g, 0, 3, tool)}
}

func (g Generator) addPluginOptions(options *model.Options) {
	options.Plugins = model.PluginOptions{AllowCrossNamespace: g.oneIn(2), Modules: map[string]model.Module{"oci://images.test/mapped": {File: "/mapped.wasm"}}}
	if len(options.Hooks.Kinds) == 0 {
		return
	}
	options.Hooks.Module = func(ctx model.HookContext, _ model.ModuleRef) (model.Module, error) {
		if ctx.Get(model.NewKey(customKind, "a", "web")) == nil {
			return model.Module{}, errors.New("it has not been pulled")
		}
		return model.Module{File: "/pulled.wasm"}, nil
	}
}
