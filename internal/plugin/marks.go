package plugin

import (
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A mark says that a plugin may match some requests, so that their route or host must turn
// it on. Marks may say too much: the filter itself decides.
type mark struct {
	filter string
	// hostname is the pattern of a mark for hosts. Port is zero for any.
	hostname string
	port     uint16
}

type markKey struct {
	class service.Viewer
	on    markTarget
	name  string
}

type markTarget uint8

const (
	onRoute markTarget = iota
	onService
	onExactHost
	// onHostPattern has those with a "*", and onAnyHost these and the exact ones. Neither has a name.
	onHostPattern
	onAnyHost
)

// emitMarks reports whether a class has any.
func (c *Catalog) emitMarks(run *memo.Run, class service.Viewer) (found bool) {
	emit := func(on markTarget, name string, m mark) {
		c.marks.Emit(run, markKey{class, on, name}, m)
		found = true
	}
	for _, slot := range c.Slots(run, class) {
		if slot.ForAll {
			continue
		}
		matches, _ := c.matches.First(run, slot.Key)
		for _, match := range matches {
			markMatch(slot.Name, match, emit)
		}
	}
	return found
}

// markMatch takes one of its lists, since a request must match each.
func markMatch(name string, match filter.PluginMatch, emit func(markTarget, string, mark)) {
	switch {
	case len(match.Routes) > 0:
		for _, start := range match.Routes {
			emit(onRoute, start, mark{filter: name})
		}
	case len(match.Services) > 0:
		for _, backend := range match.Services {
			emit(onService, backend.Host, mark{filter: name, port: backend.Port})
		}
	default:
		for _, hostname := range match.Hostnames {
			m := mark{filter: name, hostname: hostname}
			if emit(onAnyHost, "", m); strings.Contains(hostname, "*") {
				emit(onHostPattern, "", m)
			} else {
				emit(onExactHost, hostname, m)
			}
		}
	}
}

// ForRule returns what turns on the plugins that may match the requests of an object's rule.
func (c *Catalog) ForRule(run *memo.Run, class service.Viewer, source model.Key, rule *route.Spec) []route.FilterConfig {
	if !c.marked.Get(run, class) {
		return nil
	}
	prefix := hosts.RulePrefix(source)
	marks := c.marks.Values(run, markKey{class, onRoute, prefix})
	if canary := hosts.CanaryMarkIn(strings.TrimPrefix(rule.Name, prefix)); canary != "" {
		marks = append(marks, c.marks.Values(run, markKey{class, onRoute, canary})...)
	}
	for _, backend := range rule.Backends {
		for _, m := range c.marks.Values(run, markKey{class, onService, backend.Cluster.Host}) {
			if m.port == 0 || m.port == backend.Cluster.Port {
				marks = append(marks, m)
			}
		}
	}
	return configsOf(marks)
}

// ForHost is ForRule for a virtual host.
func (c *Catalog) ForHost(run *memo.Run, class service.Viewer, hostname string) []route.FilterConfig {
	if !c.marked.Get(run, class) {
		return nil
	}
	var marks []mark
	if strings.HasPrefix(hostname, "*") {
		marks = c.marks.Values(run, markKey{class: class, on: onAnyHost})
	} else {
		marks = slices.Concat(c.marks.Values(run, markKey{class, onExactHost, hostname}), c.marks.Values(run, markKey{class: class, on: onHostPattern}))
	}
	return configsOf(slices.DeleteFunc(marks, func(m mark) bool { return !overlaps(m.hostname, hostname) }))
}

// overlaps reports whether a request can match both a rule's pattern and a virtual host.
func overlaps(pattern, hostname string) bool {
	if start, isPrefix := strings.CutSuffix(pattern, "*"); isPrefix {
		return strings.HasPrefix(hostname, "*") || strings.HasPrefix(hostname+".", start)
	}
	_, both := hosts.Intersect(pattern, hostname)
	return both
}

func configsOf(marks []mark) []route.FilterConfig {
	var configs []route.FilterConfig
	for _, m := range marks {
		if !slices.ContainsFunc(configs, func(config route.FilterConfig) bool { return config.Filter() == m.filter }) {
			configs = append(configs, filter.PluginOn(m.filter))
		}
	}
	return configs
}
