package neutral

import (
	"cmp"
	"strconv"
	"strings"
	"unique"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A claim is a listener before conflicts are settled.
type claim struct {
	listener hosts.Listener
	// valid is false for one without a usable port and host name, and so without a site.
	valid bool
}

// A gateway is the listeners of one proxy, with their conflicts settled.
type gateway struct {
	layout hosts.Layout
	// byName has every listener. Those that do not serve are closed.
	byName  map[string]hosts.Listener
	serving []hosts.SiteID
	// servingByHost has the same, so that one host finds its few among thousands.
	servingByHost map[string][]hosts.SiteID
}

func (s *Source) addListener(run *memo.Run, object input.Object[model.Listener]) {
	written := object.Value
	problems := report.Report{Object: object.Key}
	var faults check.Faults
	faults.Add("port", check.Port(written.Port))
	if written.Hostname != "" {
		faults.Add("hostname", check.HostPattern(written.Hostname))
	}
	c := claim{listener: hosts.Listener{Source: object.Key}, valid: !problems.Invalid(nil, model.Dropped, faults.Err())}
	c.listener.Site = unique.Make(hosts.Site{
		Proxy:    proxyOf(object.Key),
		Port:     written.Port,
		Hostname: strings.ToLower(cmp.Or(written.Hostname, hosts.Any)),
		TLS:      len(written.Certificates) > 0,
	})
	for i, pair := range written.Certificates {
		if _, _, err := check.KeyPair(pair.Chain, pair.Key); err != nil {
			problems.Addf(report.At("certificates").Item(i), model.InvalidCertificate, model.Dropped, "%v", err)
			c.listener.Closed = true
			continue
		}
		// Namespaces are in lower case, so no Kubernetes Secret has this name.
		name := "Listener/" + written.Gateway + "/" + written.Name + "/certificate/" + strconv.Itoa(i)
		if object.Key.ClusterID != "" {
			name += "@" + object.Key.ClusterID
		}
		s.Secrets.AddKeyPair(run, name, pair)
		c.listener.Secrets = append(c.listener.Secrets, s.Secrets.Named(name))
	}
	s.Table.Describe(run, proxyOf(object.Key))
	s.claims.Emit(run, proxyOf(object.Key), c)
	s.gateways.Keep(run, proxyOf(object.Key))
	s.Table.Report(run, proxyOf(object.Key), problems.Problems)
}

func (s *Source) settle(run *memo.Run, proxy model.Proxy) *gateway {
	g := &gateway{byName: map[string]hosts.Listener{}, servingByHost: map[string][]hosts.SiteID{}}
	var claimants []hosts.Listener
	var sites []hosts.Site
	for _, c := range s.claims.Values(run, proxy) {
		g.byName[c.listener.Source.Name] = hosts.Listener{Site: c.listener.Site, Closed: true}
		if c.valid {
			claimants, sites = append(claimants, c.listener), append(sites, c.listener.Site.Value())
		}
	}
	if len(g.byName) == 0 {
		return nil
	}
	var clashes []hosts.Clash
	g.layout, clashes = hosts.Settle(sites, s.portMap)
	for i, l := range claimants {
		if clashes[i] != hosts.NoClash {
			problems := report.Report{Object: l.Source}
			problems.Addf(report.At("port"), model.Conflict, model.Dropped, "%s", clashes[i].Explain(sites[i]))
			s.Table.Report(run, proxy, problems.Problems)
			if g.layout.Reserve(sites[i]) {
				s.Table.AddListener(run, hosts.Listener{Site: l.Site, Source: l.Source, Closed: true})
			}
			continue
		}
		s.Table.AddListener(run, l)
		g.byName[l.Source.Name] = l
		if !l.Closed {
			g.serving = append(g.serving, l.Site)
			g.servingByHost[sites[i].Hostname] = append(g.servingByHost[sites[i].Hostname], l.Site)
		}
	}
	return g
}
