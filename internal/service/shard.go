package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Shard is some of a service's endpoints, all of which serve the same ports.
type Shard struct {
	Source model.Key
	// Index tells apart those of one source that have the same ports.
	Index    int
	Ports    []ShardPort
	Members  []Member
	Problems []model.Problem
}

// ShardPort is a port that a shard serves.
type ShardPort struct {
	// Name is that of the service's port.
	Name string
	// Number is zero if each member has its own.
	Number uint16
}

// Member is an endpoint, with what decides which proxies get it.
type Member struct {
	endpoint.Endpoint
	// workload may be nil.
	workload *Workload
	// hostname is its own label under a headless Service.
	hostname     string
	ipv6, isName bool
	// lastResort marks one that is shutting down but still serves.
	lastResort bool
}

// newMember spells an IP address in its one canonical way, so that repeats are
// found. Any other address stays as it is, and comes with an error.
func newMember(e endpoint.Endpoint) (Member, error) {
	address, err := check.IP(e.Address)
	if err == nil && strings.Contains(e.Address, ":") {
		e.Address = address.String()
	}
	return Member{Endpoint: e, ipv6: address.Is6(), isName: err != nil}, err
}

// MemberAt returns the member of a valid endpoint.
func MemberAt(e endpoint.Endpoint) Member {
	m, _ := newMember(e) // a name is as good
	return m
}

// IsName reports whether the address is one for DNS.
func (m Member) IsName() bool { return m.isName }

func (m *Member) runAs(w *Workload) {
	if w != nil {
		m.workload, m.Labels, m.Locality = w, w.Labels, cmp.Or(w.Locality, m.Locality)
		m.MutualTLS = w.Labels[tlsModeLabel] == "istio"
	}
}

// AddShard emits endpoints of a host. Their addresses must be IP addresses.
func (r *Resolver) AddShard(run *memo.Run, host string, s *Shard) { r.shards.Emit(run, host, s) }

func compareShards(a, b *Shard) int {
	if order := a.Source.Compare(b.Source); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Index, b.Index), slices.CompareFunc(a.Ports, b.Ports, func(x, y ShardPort) int { return cmp.Compare(x.Name, y.Name) }))
}
