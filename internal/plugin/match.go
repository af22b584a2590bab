package plugin

import (
	"net"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Hostnames returns a rule's valid patterns, without their ports. It returns none for "*".
// The rule must be dropped unless ok, or it would match every host.
func (d *Draft) Hostnames(at *report.Field, written []string) (patterns []string, ok bool) {
	for i, pattern := range written {
		if host, _, err := net.SplitHostPort(pattern); err == nil {
			pattern = host
		}
		if pattern == "*" {
			return nil, true
		}
		pattern = strings.ToLower(strings.TrimSuffix(pattern, "."))
		if sample := strings.Replace(pattern, "*", "a", 1); check.Hostname(sample) != nil || strings.Contains(strings.Trim(pattern, "*"), "*") {
			d.Problems.Addf(at.Item(i), model.InvalidValue, model.Dropped, `%.80q is not a host name, with at most one "*" at its start or end`, pattern)
			continue
		}
		patterns = append(patterns, pattern)
	}
	return patterns, len(patterns) > 0 || len(written) == 0
}

// Services is Hostnames for backends, which are written "HOST" or "HOST:PORT".
func (d *Draft) Services(at *report.Field, written []string) (services []cluster.Name, ok bool) {
	for i, text := range written {
		name, err := service.ParseBackend(text)
		if d.Problems.Invalid(at.Item(i), model.Dropped, err) {
			continue
		}
		found, _, refusal := d.catalog.services.FindHost(d.run, model.Proxy{Kind: model.Ingress, ClusterID: d.Key.ClusterID}, name)
		if !d.Problems.Refused(at.Item(i), model.Ignored, refusal) && found.Port != name.Port { // a discovered service has one port, under any number
			name.Port = 0
		}
		services = append(services, name)
	}
	return services, len(services) > 0 || len(written) == 0
}
