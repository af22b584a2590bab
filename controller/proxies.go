package controller

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"sync"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/replica"
	"github.com/xdskit/xdskit/model"
)

// A fleet is all the proxies that serve one Gateway or ingress class of one cluster, whatever
// their labels, locality or dialect.
type fleet struct {
	cluster string
	digest  replica.Digest
}

func fleetOf(cluster string, kind model.ProxyKind, namespace, name string) fleet {
	return fleet{cluster, digestOf("%s/%s/%s", kind, namespace, name)}
}

// digestOf keeps 96 bits, so that no tenant can find a name with another's digest.
func digestOf(format string, args ...any) replica.Digest {
	sum := sha256.Sum256(fmt.Appendf(nil, format, args...))
	return replica.Digest(base64.RawURLEncoding.EncodeToString(sum[:12]))
}

// proxies knows which gateways and ingress proxies are connected to this replica. It is safe for concurrent use.
type proxies struct {
	// configClusters are those whose objects count for the proxies of every cluster.
	configClusters []string

	mutex     sync.Mutex
	connected map[model.Proxy]presence
}

type presence struct {
	streams int
	fleets  []fleet
}

func newProxies(configClusters []string) *proxies {
	return &proxies{configClusters: append([]string{""}, configClusters...), connected: map[model.Proxy]presence{}}
}

// follow returns callbacks that call wake as well as the given ones.
func (p *proxies) follow(callbacks ads.Callbacks, wake func()) ads.Callbacks {
	counting := func(next func(ads.Client), step int) func(ads.Client) {
		return func(client ads.Client) {
			if bearsOnStatus(client.Proxy) {
				p.count(client.Proxy, step)
				wake()
			}
			if next != nil {
				next(client)
			}
		}
	}
	applied := callbacks.Applied
	callbacks.Connected, callbacks.Disconnected = counting(callbacks.Connected, 1), counting(callbacks.Disconnected, -1)
	callbacks.Applied = func(client ads.Client, entry *cache.Entry) {
		if bearsOnStatus(client.Proxy) {
			wake()
		}
		if applied != nil {
			applied(client, entry)
		}
	}
	return callbacks
}

func bearsOnStatus(proxy model.Proxy) bool {
	return proxy.Kind == model.Gateway || proxy.Kind == model.Ingress
}

func (p *proxies) count(proxy model.Proxy, step int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	present, known := p.connected[proxy]
	if !known {
		for _, cluster := range slices.Concat(p.configClusters, []string{proxy.ClusterID}) {
			if joined := fleetOf(cluster, proxy.Kind, proxy.Namespace, proxy.Name); !slices.Contains(present.fleets, joined) {
				present.fleets = append(present.fleets, joined)
			}
		}
	}
	present.streams += step
	if p.connected[proxy] = present; present.streams == 0 {
		delete(p.connected, proxy)
	}
}

func (p *proxies) byFleet() map[fleet][]model.Proxy {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	members := map[fleet][]model.Proxy{}
	for proxy, present := range p.connected {
		for _, joined := range present.fleets {
			members[joined] = append(members[joined], proxy)
		}
	}
	return members
}
