package hosts_test

import (
	"slices"
	"testing"
	"unique"

	"github.com/xdskit/xdskit/internal/hosts"
)

func TestSettle(t *testing.T) {
	claims := []struct {
		site hosts.Site
		want hosts.Clash
	}{
		{hosts.Site{Port: 80, Hostname: "a.test"}, hosts.HostnameClash},
		{hosts.Site{Port: 80, Hostname: "a.test"}, hosts.HostnameClash},
		{hosts.Site{Port: 80, Hostname: "*.test"}, hosts.NoClash},
		{hosts.Site{Port: 81, Hostname: "a.test"}, hosts.ProtocolClash},
		{hosts.Site{Port: 81, Hostname: "b.test", TLS: true}, hosts.ProtocolClash},
		{hosts.Site{Port: 8080, Hostname: "a.test"}, hosts.PortMapClash},
		{hosts.Site{Port: 8443, Hostname: "a.test"}, hosts.NoClash}, // nothing claims 443
	}
	var sites []hosts.Site
	for _, claim := range claims {
		sites = append(sites, claim.site)
	}
	_, clashes := hosts.Settle(sites, map[uint16]uint16{80: 8080, 443: 8443})
	for i, claim := range claims {
		if clashes[i] != claim.want {
			t.Errorf("%+v has the clash %d, want %d", claim.site, clashes[i], claim.want)
		}
	}
}

func TestBindLeavesHostsToTheNarrowestListener(t *testing.T) {
	layout, _ := hosts.Settle([]hosts.Site{
		{Port: 80, Hostname: hosts.Any}, {Port: 80, Hostname: "*.b.test"}, {Port: 80, Hostname: "a.b.test"}, {Port: 81, Hostname: "b.test"},
	}, nil)
	hostnames := []string{"*.test", "b.test", "a.b.test", "x.y.b.test"}
	for listener, want := range map[string][]string{
		hosts.Any:  {"*.test", "b.test"},
		"*.b.test": {"*.b.test", "x.y.b.test"},
		"a.b.test": {"a.b.test", "a.b.test"},
	} {
		var domains []string
		for _, binding := range layout.Bind(nil, unique.Make(hosts.Site{Port: 80, Hostname: listener}), hostnames) {
			domains = append(domains, binding.Domain)
		}
		if !slices.Equal(domains, want) {
			t.Errorf("%s gets %q, want %q", listener, domains, want)
		}
	}
}
