package mesh

import (
	"cmp"
	"net/netip"
	"strconv"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// inboundDetectTimeout is how long a port where the server speaks first keeps its clients waiting.
const inboundDetectTimeout = time.Second

// Workload is what a sidecar has whichever hosts there are: the listeners that take
// captured traffic, and the way to its own workload.
type Workload struct {
	Listeners []listener.Spec
	Clusters  []cluster.Spec
	// Routes each have a route configuration of their name.
	Routes []route.Spec
}

// Workload returns that of a sidecar.
func (p *Planner) Workload(proxy model.Proxy, scope Scope) Workload {
	var w Workload
	captured := p.captureListener("inbound/capture", model.InboundCapturePort, listener.OriginalDestination)
	for _, in := range scope.Inbound {
		switch {
		case !in.Uncaptured:
			p.addInbound(&w, &captured, in, in.Port)
		case !in.Closed:
			own := listener.Spec{Name: inboundName(in.Port), Address: cmp.Or(in.Address, p.options.Listeners.Address), Port: in.Port}
			if !own.Address.IsValid() {
				own.Address, own.OtherAddresses = p.everyAddress()
			}
			p.addInbound(&w, &own, in, 0)
			w.Listeners = append(w.Listeners, own)
		}
	}
	if proxy.Capture == model.CaptureNone {
		return w
	}
	// Ports that are not listed are passed on, decrypted if they come by the mesh's TLS.
	captured.Fallback = passthroughChain(wire.InboundPassthroughCluster)
	if identity, configured := p.secrets.Identity(); configured {
		addChain(&captured, p.withMeshTLS(listener.Chain{Match: listener.Match{Protocol: listener.Mesh}, Forward: captured.Fallback.Forward}, identity))
	}
	w.Clusters = append(w.Clusters, p.passthroughCluster(cluster.Named(wire.InboundPassthroughCluster), true))

	outbound := p.captureListener("outbound/capture", model.OutboundCapturePort, listener.UseOriginalDestination)
	if !scope.RegistryOnly {
		outbound.Fallback = passthroughChain(wire.PassthroughCluster)
		w.Clusters = append(w.Clusters, p.passthroughCluster(cluster.Named(wire.PassthroughCluster), false))
	}
	w.Listeners = append(w.Listeners, captured, outbound)
	return w
}

func inboundName(port uint16) string { return "inbound/" + strconv.Itoa(int(port)) }

// captureListener closes connections that were made to the proxy's own ports, which it
// would else pass on to itself for ever.
func (p *Planner) captureListener(name string, port uint16, capture listener.Interception) listener.Spec {
	spec := listener.Spec{Name: name, Address: p.options.Listeners.Address, Port: port, Interception: capture}
	if !spec.Address.IsValid() {
		spec.Address, spec.OtherAddresses = p.everyAddress()
	}
	addChain(&spec, listener.Chain{Match: listener.Match{Port: model.OutboundCapturePort}})
	addChain(&spec, listener.Chain{Match: listener.Match{Port: model.InboundCapturePort}})
	return spec
}

func addChain(spec *listener.Spec, chain listener.Chain) {
	chain.Name = chainName(chain.Match)
	spec.Chains = append(spec.Chains, chain)
	if chain.Protocol != listener.AnyProtocol {
		spec.TLS, spec.DetectTimeout = true, inboundDetectTimeout
		spec.DetectHTTP = spec.DetectHTTP || chain.Protocol == listener.PlainHTTP
	}
}

// addInbound serves a port in plain text and, given an identity, by the mesh's TLS too.
// Captured is the port to match on, if the listener takes several.
func (p *Planner) addInbound(w *Workload, spec *listener.Spec, in hosts.Inbound, captured uint16) {
	if in.Closed {
		addChain(spec, listener.Chain{Match: listener.Match{Port: captured}})
		return
	}
	name, protocol := cluster.Name{Direction: cluster.Inbound, Port: in.Port}, service.ParseProtocol(in.Protocol)
	w.Clusters = append(w.Clusters, p.inboundCluster(name, in, protocol))
	if protocol.MayBeHTTP() {
		w.Routes = append(w.Routes, route.Spec{Name: inboundName(in.Port), Backends: []route.Backend{{Cluster: name}}})
	}
	identity, hasIdentity := p.secrets.Identity()
	add := func(detected listener.Protocol, isHTTP bool) {
		chain := listener.Chain{Match: listener.Match{Port: captured, Protocol: detected}}
		if isHTTP {
			chain = p.httpChain(chain, inboundName(in.Port))
		} else {
			chain.Forward = &listener.Forward{Backends: []listener.Backend{{Cluster: name}}, IdleTimeout: in.Pool.StreamIdleTimeout}
		}
		if detected < listener.MeshHTTP {
			addChain(spec, chain)
		} else if hasIdentity {
			addChain(spec, p.withMeshTLS(chain, identity))
		}
	}
	if protocol != service.Detect {
		add(listener.Mesh, protocol.MayBeHTTP())
		add(listener.AnyProtocol, protocol.MayBeHTTP())
		return
	}
	add(listener.MeshHTTP, true)
	add(listener.MeshTCP, false)
	add(listener.PlainHTTP, true)
	add(listener.PlainTCP, false)
	add(listener.AnyProtocol, false)
}

func (p *Planner) withMeshTLS(chain listener.Chain, identity secret.Identity) listener.Chain {
	chain.Secrets, chain.TLS = []cluster.Secret{identity.Certificate}, p.options.Listeners.TLS
	chain.Clients = &listener.ClientCheck{CA: identity.Authority, Names: []string{identity.Domain}}
	return chain
}

func (p *Planner) inboundCluster(name cluster.Name, in hosts.Inbound, protocol service.Protocol) cluster.Spec {
	spec := p.passthroughCluster(name, true)
	if in.Target != 0 {
		spec.OriginalDestination, spec.From = false, nil
		spec.DNS = []endpoint.Endpoint{{Address: cmp.Or(in.TargetAddress, p.loopback()).String(), Port: in.Target}}
	}
	spec.Protocol, spec.Policy = protocol.Upstream(), &cluster.Policy{}
	in.Pool.Apply(&spec)
	return spec
}

func (p *Planner) passthroughCluster(name cluster.Name, toWorkload bool) cluster.Spec {
	spec := cluster.Spec{Name: name, OriginalDestination: true, Settings: p.services.Settings(model.Sidecar)}
	spec.Protocol = cluster.ClientProtocol
	if toWorkload { // Istio's capture rules let these sources reach the workload's own address
		spec.From = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 6}), netip.AddrFrom16([16]byte{15: 6})}
	}
	return spec
}
