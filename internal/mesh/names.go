package mesh

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/wire"
)

// names returns those by which the class can reach the host, its own first.
func (b *planning) names() []string {
	host := strings.ToLower(b.host)
	key := b.services.KeyOf(host)
	if key.GroupKind() != kind.Service || key.Name == hosts.Any {
		return []string{host}
	}
	short := key.Name + "." + key.Namespace
	if key.Namespace == b.proxy.Namespace && !b.isClaimedFromOutside() {
		return []string{host, key.Name, short + ".svc", short}
	}
	return []string{host, short, short + ".svc"}
}

// isClaimedFromOutside keeps an object of another namespace from taking a bare name in the proxy's.
func (b *planning) isClaimedFromOutside() bool { return b.Rank.Key.Namespace != b.proxy.Namespace }

// domains returns the values of Host that stand for the host, in Istio's order.
func (b *planning) domains() []string {
	names := b.names()
	domains := slices.Insert(slices.Clone(names), 1, names[0]+".")
	if b.own == nil {
		return domains
	}
	if b.own.IsKubernetes() && len(b.own.Addresses) == 0 && b.own.Resolution == service.Headless { // for its Pods' own names
		for _, domain := range domains {
			domains = append(domains, "*."+domain)
		}
	}
	for _, address := range b.addresses() {
		domain := address.String()
		if address.Is6() {
			domain = "[" + domain + "]"
		}
		if !slices.Contains(domains, domain) {
			domains = append(domains, domain)
		}
	}
	return domains
}

// addresses returns the host's own that are no ranges.
func (b *planning) addresses() []netip.Addr {
	var addresses []netip.Addr
	for _, prefix := range b.own.Addresses {
		if prefix.IsSingleIP() && !slices.Contains(addresses, prefix.Addr()) {
			addresses = append(addresses, prefix.Addr())
		}
	}
	return addresses
}

// addNames plans what a DNS proxy answers for the host, and for its Pods if it is headless.
func (b *planning) addNames() {
	if b.own == nil || strings.HasPrefix(b.host, "*") {
		return
	}
	entry := wire.NameEntry{Host: b.host, Registry: "External"}
	if b.own.IsKubernetes() {
		entry.Registry = "Kubernetes"
	}
	if b.own.Key.GroupKind() == kind.Service {
		entry.ShortName, entry.Namespace = b.own.Key.Name, b.own.Key.Namespace
	}
	for _, address := range b.addresses() {
		entry.Addresses = append(entry.Addresses, address.String())
	}
	pods := map[string]wire.NameEntry{}
	for _, instance := range b.instances {
		entry.Addresses = append(entry.Addresses, instance.Address.String())
		if name := instance.Hostname; name != "" {
			pod := entry
			pod.Host, pod.Addresses = name+"."+b.host, append(pods[name].Addresses, instance.Address.String())
			if pod.ShortName != "" {
				pod.ShortName = name + "." + pod.ShortName
			}
			pods[name] = pod
		}
	}
	if len(entry.Addresses) > 0 {
		b.Names = append(b.Names, entry)
	}
	for _, name := range slices.Sorted(maps.Keys(pods)) {
		b.Names = append(b.Names, pods[name])
	}
}
