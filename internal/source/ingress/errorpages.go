package ingress

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/srds"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func errorPageFamily() Family {
	return Family{Title: "Fallbacks and error pages", Annotations: []Annotation{
		{
			Name:  "default-backend",
			Of:    Both,
			Grade: Partly,
			read:  func(s *settings, v *value) { s.errorPages.service = v.reference(kind.Service) },
			Effect: "The Service, at its first port, that gets the requests while a backend is missing or has no endpoints, without X-Code. " +
				"It also serves the error pages",
		},
		{
			Name:  "custom-http-errors",
			Of:    Both,
			Grade: Partly,
			Key:   "custom-http-errors",
			read:  readErrorStatuses,
			Effect: "An answer with one of these statuses is replaced by that Service's to `GET /`, or by that of the option `ingress.defaultBackend`. " +
				"It gets X-Code, X-Format, X-Namespace, X-Ingress-Name, X-Service-Name, X-Service-Port and, if the backend was tried, X-Original-URI",
		},
		{
			Name:   "disable-proxy-intercept-errors",
			Grade:  Partly,
			Key:    "disable-proxy-intercept-errors",
			read:   func(s *settings, v *value) { s.errorPages.onlyOwn = v.flag() },
			Effect: "Only the proxy's own answers are replaced",
		},
	}}
}

type errorPages struct {
	service  model.Key
	statuses []int
	onlyOwn  bool
}

func readErrorStatuses(s *settings, v *value) {
	s.errorPages.statuses = nil
	for _, item := range v.list() {
		status, err := strconv.Atoi(item)
		v.require(err == nil && status >= http.StatusMultipleChoices && check.Status(status) == nil, "must list statuses from 300 to 599")
		s.errorPages.statuses = append(s.errorPages.statuses, status)
	}
}

// fallback returns zero for an Ingress without one.
func (r *rule) fallback() cluster.Name {
	key := r.settings.errorPages.service
	if key.Name == "" {
		return cluster.Name{}
	}
	name, _, refusal := r.Services.Find(r.run, r.id.Value(), service.Reference{Namespace: key.Namespace, Name: key.Name})
	r.skip("default-backend", refusal)
	return name
}

func (r *rule) applyErrorPages() {
	e := &r.settings.errorPages
	if len(e.statuses) == 0 {
		return
	}
	server := cmp.Or(r.fallback(), r.config.defaultBackend)
	if server == (cluster.Name{}) {
		if r.settings.has("custom-http-errors") {
			r.skip("custom-http-errors", report.Refuse(model.ServiceNotFound, "nothing serves the pages; set default-backend, or the option ingress.defaultBackend"))
		}
		return
	}
	pages := filter.ErrorPages{Statuses: e.statuses, OnlyOwn: e.onlyOwn, Headers: []route.Header{
		{Name: filter.ErrorPageHeader, Value: server.String()},
		{Name: "x-namespace", Value: r.known(ownNamespace)},
		{Name: "x-ingress-name", Value: r.known(ownName)},
		{Name: "x-service-name", Value: r.known(ownService)},
		{Name: "x-service-port", Value: r.known(ownServicePort)},
	}}
	// After a rewrite of the host, or a fall from a narrower one, the request's own would lead to other routes.
	if rewrite := r.spec.Filters.Rewrite; rewrite != nil && rewrite.Hostname != "" || !r.isNginx() && strings.HasPrefix(r.hostname, "*") {
		pages.Hostname = strings.Replace(r.hostname, "*", "error-page", 1)
	}
	if r.Options.Listeners.ScopedRoutes && !r.site.Value().TLS { // Envoy computes no key for a request of its own
		pages.Headers = append(pages.Headers, route.Header{Name: srds.Header, Value: srds.KeyFormat(r.hostname), Format: true})
	}
	config, err := pages.Config()
	r.skip("custom-http-errors", invalid(err))
	if err == nil {
		r.use(config)
		r.edit(&route.HeaderEdits{Set: []route.Header{{Name: "x-original-uri", Value: "%REQ(:path)%", Format: true}}}, nil)
		r.addPageRoute(server)
	}
}

// addPageRoute adds, once for each place, the route that the request for a page finds.
func (r *rule) addPageRoute(server cluster.Name) {
	at := place{site: r.site, hostname: r.hostname}
	if r.withPageRoute[at] {
		return
	}
	if r.withPageRoute == nil {
		r.withPageRoute = map[place]bool{}
	}
	r.withPageRoute[at] = true
	r.add(r.place, hosts.HostRank+1, route.Spec{
		Name:     hosts.RuleName(r.object.Key, 0, 0) + "/error-page",
		Match:    route.Match{Headers: []route.ValueMatch{{Name: filter.ErrorPageHeader, Value: server.String()}}},
		Backends: []route.Backend{{Cluster: server}},
		Filters: route.Filters{Configs: r.config.unguarded, RequestHeaders: &route.HeaderEdits{
			Set:    []route.Header{{Name: "x-format", Value: "%REQ(accept)%", Format: true}},
			Remove: []string{filter.ErrorPageHeader},
		}},
	})
}
