package engine

import (
	"maps"
	"slices"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
)

// Envoy refuses a route configuration that has a domain twice. Claims are indexed apart from
// virtual hosts, so that an edit to a route does not have them all compared again.
type domainClaim struct {
	host    string
	domains []string
}

// A domainTable has the domains of one layer's own hosts on one bind.
type domainTable struct {
	// claimants has the first host that asks for each.
	claimants map[string]string
	// contested has at least those that two visible hosts ask for.
	contested map[string]bool
}

func (t *domainTable) Equal(*domainTable) bool { return false } // comparing would cost as much as making it

func (e *Engine) tableDomains(run *memo.Run, key bindKey) *domainTable {
	below, covered := &domainTable{}, hostSet{}
	if l := key.layer.Value(); l.role == exceptionsRole {
		below, covered = e.domains.Get(run, key.in(l.under)), e.covered.Get(run, key.layer)
	}
	table := &domainTable{claimants: map[string]string{}, contested: map[string]bool{}}
	maps.Copy(table.contested, below.contested)
	for _, claim := range e.domainClaims.All(run, key) {
		for _, domain := range claim.Value.domains {
			rival, isBelow := below.claimants[domain]
			if _, isOwn := table.claimants[domain]; isOwn || isBelow && !covered[rival] {
				table.contested[domain] = true
			}
			table.claimants[domain] = claim.Value.host
		}
	}
	if proxyOf(key.layer).Namespace != "" { // no layer lies over it
		table.claimants = nil
	}
	return table
}

// settleDomains gives each contested domain to the host whose own name it is, or else to the first in rank.
func settleDomains(all []*meshHost, contested map[string]bool) map[string]*meshHost {
	if len(contested) == 0 {
		return nil
	}
	winners := map[string]*meshHost{}
	isOwn := func(host *meshHost, domain string) bool { return slices.Index(host.domains, domain) < mesh.OwnDomains }
	for _, host := range all {
		for _, domain := range host.domains {
			if !contested[domain] {
				continue
			}
			rival := winners[domain]
			switch {
			case rival == nil, isOwn(host, domain) && !isOwn(rival, domain):
				winners[domain] = host
			case isOwn(host, domain) == isOwn(rival, domain) && host.rank.Compare(rival.rank) < 0:
				winners[domain] = host
			}
		}
	}
	return winners
}
