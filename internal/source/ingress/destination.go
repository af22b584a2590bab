package ingress

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

const maxDestinations = 1000

func destinationFamily() Family {
	return Family{Title: "Registries and RPC", Annotations: []Annotation{
		{
			Name:   "destination",
			Of:     Higress,
			Guards: Paths,
			read:   readDestinations,
			Effect: "The backends of each path whose `resource` is the McpBridge, one a line: `[WEIGHT%] [http://|https://]HOST[:PORT] [SUBSET]`. " +
				"See [Registries](registries.md)",
		},
		{
			Name:   "rpc-destination-name",
			Of:     Higress,
			Grade:  Partly,
			Guards: Paths,
			read:   readRPC,
			Effect: "The Http2Rpc that turns requests into Dubbo calls, by Triple only. Those that it does not map get a 404. See [RPC and MCP](rpc.md)",
		},
	}}
}

// A destination is a backend of any registry. Its name may lack a port.
type destination struct {
	name   cluster.Name
	weight uint32
	// scheme is "http", "https" or empty.
	scheme string
}

func readDestinations(s *settings, v *value) {
	var all []destination
	var total uint32
	for line := range strings.Lines(v.text) {
		if words := strings.Fields(line); len(words) > 0 && len(all) <= maxDestinations {
			all = append(all, readDestination(v, words))
			total += all[len(all)-1].weight
		}
	}
	v.require(len(all) <= maxDestinations, "lists more than %d backends", maxDestinations)
	v.require(total > 0, "some weight must be above zero")
	s.destinations = slices.DeleteFunc(all, func(d destination) bool { return d.weight == 0 })
	if v.refusal == nil && total != 100 && strings.Contains(v.text, "%") {
		v.problems.Addf(v.at, model.InvalidValue, model.Approximated, "the weights add up to %d%%, so each counts as its part of that; make it 100%%", total)
	}
}

func readDestination(v *value, words []string) destination {
	d := destination{weight: 100}
	if digits, isWeight := strings.CutSuffix(words[0], "%"); isWeight {
		weight, err := strconv.ParseUint(digits, 10, 32)
		v.require(err == nil && weight <= 100, "a weight must be a whole number from 0%% to 100%%")
		d.weight, words = uint32(min(weight, 100)), words[1:]
	}
	if len(words) == 0 || len(words) > 2 {
		v.fail(model.InvalidValue, "each line must be [WEIGHT%%] [http://|https://]HOST[:PORT] [SUBSET]")
		return d
	}
	backend := words[0]
	if rest, isURL := cutScheme(backend); isURL {
		d.scheme, backend = strings.TrimSuffix(backend, "://"+rest), rest
	}
	var err error
	d.name, err = service.ParseBackend(backend)
	v.check(err)
	if len(words) == 2 {
		d.name.Subset = words[1]
		v.check(check.Label(d.name.Subset))
	}
	// Higress's console puts its Ingresses in Higress's own namespace.
	own, other := v.problems.Object.Namespace, v.Services.KeyOf(d.name.Host).Namespace
	if other != "" && other != own && own != v.Options.Ingress.HigressNamespace() && !v.config.crossNamespace {
		v.fail(model.RefNotPermitted, "%s is in another namespace; move it, or set the option ingress.allowCrossNamespace", d.name.Host)
	}
	return d
}

// readResource reports whether a backend of another kind than Service can be used.
func (r *reading) readResource(p *path, written *corev1.TypedLocalObjectReference) bool {
	isBridge := written.Kind == kind.McpBridge.Kind && ptr.Deref(written.APIGroup, "") == kind.McpBridge.Group
	switch {
	case !isBridge || r.isNginx():
		r.problems.Addf(p.backendAt(), model.UnsupportedKind, model.AnswersError, "a backend of the kind %.80s is not supported; name a Service", written.Kind)
	case len(r.settings.destinations) > 0:
		p.toDestinations = true
	case r.settings.closed == Nothing:
		r.problems.Addf(p.backendAt(), model.InvalidValue, model.AnswersError,
			"a McpBridge does not say which service; add the annotation %sdestination", HigressPrefix)
	}
	return p.toDestinations
}

// A target is one backend of a path. Its name is zero if it has been refused.
type target struct {
	destination
	port    service.Port
	refusal *report.Refusal
	at      *report.Field
}

func (r *rule) targetsOf(p ownedPath) []target {
	if !p.toDestinations {
		t := target{at: p.backendAt()}
		t.name, _, t.refusal = r.Services.Find(r.run, r.id.Value(), p.backend)
		return []target{t}
	}
	targets := make([]target, len(p.owner.settings.destinations))
	for i, d := range p.owner.settings.destinations {
		t := target{destination: d, at: p.owner.settings.at("destination")}
		t.name, t.port, t.refusal = r.Services.FindHost(r.run, r.id.Value(), d.name)
		targets[i] = t
	}
	return targets
}

// adjust gives a tuning the target's scheme, and the server name that its registry has for it.
func (t *target) adjust(tuning *service.Tuning) {
	switch {
	case t.scheme == "http":
		tuning.TLS, tuning.Encrypted = nil, t.port.TLS != nil
	case tuning.TLS != nil && tuning.TLS.ServerName == "" && t.port.ServerName() != "":
		tuning.TLS = new(*tuning.TLS)
		tuning.TLS.ServerName = t.port.ServerName()
	case t.scheme == "https" && cmp.Or(tuning.TLS, t.port.TLS) == nil:
		tuning.TLS = &cluster.TLS{ServerName: t.port.ServerName()}
		if ptr.Deref(tuning.Protocol, t.port.Protocol.Upstream()) == cluster.HTTP2 {
			tuning.TLS.ALPN = []string{"h2"}
		}
	}
}
