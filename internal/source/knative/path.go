package knative

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const disableHTTP2Annotation = "kourier.knative.dev/disable-http2"

// A rule is one path, or the probe of one.
type rule struct {
	route.Spec
	rank uint64
	// staysPlain says that it is not redirected to HTTPS.
	staysPlain bool
}

// lowerPath reports false for one whose match cannot be built.
func (l *lowering) lowerPath(written *api.KnativePath, at *report.Field) (rule, bool) {
	match := route.Match{Path: route.Path{Type: route.PathTextPrefix, Value: cmp.Or(written.Path, "/")}}
	for _, name := range slices.Sorted(maps.Keys(written.Headers)) {
		match.Headers = append(match.Headers, route.ValueMatch{Name: name, Value: written.Headers[name].Exact})
	}
	r := rule{
		// Longer paths go first, and else they keep their order.
		rank: hosts.PathRank(hosts.KnativeRank, len(match.Path.Value)), staysPlain: strings.HasPrefix(written.Path, "/.well-known/acme-challenge/"),
		Spec: route.Spec{Name: hosts.RuleName(l.problems.Object, l.paths, 0), Match: match},
	}
	l.paths++
	if l.problems.TakeLost(at, model.Dropped, "path", "headers") || l.problems.Invalid(at, model.Dropped, check.Renamed(match.Validate(), "path.value", "path")) {
		return r, false
	}
	spec := r.Spec
	// Knative has its own limits on a request's time and size, so the ingress dialect's are off.
	spec.IdleTimeout, spec.Filters = new(time.Duration(0)), route.Filters{RequestHeaders: setting(written.AppendHeaders), Configs: withoutBodyLimit()}
	if written.RewriteHost != "" {
		spec.Filters.Rewrite = &route.Rewrite{Hostname: written.RewriteHost}
	}
	var faults check.Faults
	spec.Backends = l.lowerSplits(written.Splits, at, &faults)
	faults.Add("", check.Unnamed(spec.Validate()))
	if l.problems.TakeUnread(at, model.AnswersError) || l.problems.Invalid(at, model.AnswersError, faults.Err()) {
		r.Response = &route.Response{Status: http.StatusServiceUnavailable}
	} else {
		r.Spec = spec
	}
	return r, true
}

var withoutBodyLimit = sync.OnceValue(func() []route.FilterConfig { return []route.FilterConfig{filter.Off(filter.BodyName)} })

func setting(headers map[string]string) *route.HeaderEdits {
	if len(headers) == 0 {
		return nil
	}
	edits := &route.HeaderEdits{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		edits.Set = append(edits.Set, route.Header{Name: name, Value: headers[name]})
	}
	return edits
}

func (l *lowering) lowerSplits(written []api.KnativeSplit, at *report.Field, faults *check.Faults) []route.Backend {
	var backends []route.Backend
	total := 0
	for i, split := range withDefaults(written) {
		faults.Require(split.Percent >= 0 && split.Percent <= 100, check.Item("splits", i)+".percent", "must be 0 to 100")
		total += split.Percent
		if split.Percent <= 0 {
			continue
		}
		name, refusal := l.resolve(split)
		l.problems.Refused(at.Child("splits").Item(i), model.AnswersError, refusal)
		backend := route.Backend{Cluster: name, Weight: uint32(split.Percent)}
		if edits := setting(split.AppendHeaders); edits != nil {
			backend.Filters = &route.Filters{RequestHeaders: edits}
		}
		backends = append(backends, backend)
	}
	faults.Require(total == 100, "splits", "their percents must add up to 100")
	return backends
}

// withDefaults gives a lone split all the traffic, as Knative's webhook does.
func withDefaults(splits []api.KnativeSplit) []api.KnativeSplit {
	if len(splits) == 1 && splits[0].Percent == 0 {
		splits = slices.Clone(splits)
		splits[0].Percent = 100
	}
	return splits
}

func (l *lowering) resolve(split api.KnativeSplit) (cluster.Name, *report.Refusal) {
	namespace := l.problems.Object.Namespace
	if cmp.Or(split.ServiceNamespace, namespace) != namespace {
		return cluster.Name{}, report.Refuse(model.RefNotPermitted, "the Service must be in the Ingress's own namespace; move it")
	}
	ref := service.Reference{Namespace: namespace, Name: split.ServiceName, Port: split.ServicePort.IntVal, PortName: split.ServicePort.StrVal}
	name, port, refusal := l.Services.Find(l.run, l.viewer, ref)
	switch {
	case refusal != nil:
		return cluster.Name{}, refusal
	case l.object.Annotations[disableHTTP2Annotation] == "true":
		return l.Services.Tune(l.run, name, service.Tuning{Protocol: new(cluster.HTTP1)}), nil
	case port.Name == "http2" || port.Name == "h2c":
		return l.Services.Tune(l.run, name, service.Tuning{Protocol: new(cluster.HTTP2)}), nil
	}
	return name, nil
}
