package plugin

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Code is what both kinds of WasmPlugin say of their module.
type Code struct {
	URL, SHA256, PullPolicy, PullSecret, VerificationKey string
}

// Resolve finds the module of a WasmPlugin: in the options, at its own URL, or by the hook.
func (d *Draft) Resolve(code Code) {
	spec := report.At("spec")
	if code.VerificationKey != "" {
		d.Problems.Addf(spec.Child("verificationKey"), model.Unsupported, model.Ignored, "signatures are not checked; pin the module with sha256, and remove this")
	}
	whole := code.URL
	if !strings.Contains(whole, "://") {
		whole = "oci://" + whole
	}
	scheme, path, _ := strings.Cut(whole, "://")
	given := d.catalog.options.Plugins.Modules
	switch module := cmp.Or(given[code.URL], given[whole]); {
	case code.URL == "":
		d.Break(spec.Child("url"), report.Refuse(model.InvalidValue, "must be set"))
	case module != model.Module{}:
		d.SetModule(spec, module)
	case scheme == "file":
		if code.SHA256 != "" {
			d.Problems.Addf(spec.Child("sha256"), model.Unsupported, model.Ignored, "Envoy does not check a file's digest; remove it")
		}
		d.SetModule(spec.Child("url"), model.Module{File: path})
	case (scheme == "http" || scheme == "https") && (code.SHA256 != "" || d.catalog.hooks.Module == nil):
		d.SetModule(spec, model.Module{URL: whole, SHA256: code.SHA256})
	case d.catalog.hooks.Module == nil:
		d.Break(spec.Child("url"), report.Refuse(model.ModuleNotResolved,
			"Envoy cannot pull an image; give a file:// URL or an https:// one with sha256, or map this one in the option plugins.modules"))
	default:
		d.askHook(whole, code)
	}
}

func (d *Draft) askHook(whole string, code Code) {
	ref := model.ModuleRef{URL: whole, SHA256: code.SHA256, PullPolicy: code.PullPolicy}
	if code.PullSecret != "" {
		ref.PullSecret = d.Key.Sibling(kind.Secret, d.Key.Namespace, code.PullSecret)
	}
	var module model.Module
	hooks := d.catalog.hooks
	reported, err := hooks.Run(d.run, hook.Call{Sources: []model.Key{d.Key}}, func(ctx model.HookContext) (err error) {
		if module, err = hooks.Module(ctx, ref); err != nil {
			return err
		}
		return module.Validate()
	})
	d.Problems.Problems = append(d.Problems.Problems, reported...)
	if err != nil {
		d.Break(report.At("spec.url"), report.Refuse(model.ModuleNotResolved, "the hook Module failed: %v", err))
		return
	}
	d.SetModule(nil, module)
}

// SetModule says where the code is.
func (d *Draft) SetModule(at *report.Field, module model.Module) {
	if err := module.Validate(); err != nil {
		d.Check(at, err)
		return
	}
	d.wasm.File = module.File
	if module.URL == "" {
		return
	}
	parsed, _ := url.Parse(module.URL) // it is valid
	parsed.Fragment = ""
	d.Cluster = d.clusterOf(parsed)
	d.wasm.URL, d.wasm.SHA256, d.wasm.Cluster = parsed.String(), strings.ToLower(module.SHA256), d.Cluster
}

// clusterOf checks no certificate, since the digest vouches for the module.
func (d *Draft) clusterOf(module *url.URL) cluster.Name {
	name, tuning := cluster.Name{Host: strings.ToLower(module.Hostname()), Port: 80}, service.Tuning{ByName: true, Protocol: new(cluster.HTTP1)}
	if module.Scheme == "https" {
		name.Port, tuning.TLS = 443, &cluster.TLS{}
		if _, err := check.IP(name.Host); err != nil {
			tuning.TLS.ServerName = strings.TrimSuffix(name.Host, ".")
		}
	}
	if port, err := strconv.ParseUint(module.Port(), 10, 16); err == nil {
		name.Port = uint16(port)
	}
	return d.catalog.services.Tune(d.run, name, tuning)
}
