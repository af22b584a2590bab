package ads

import (
	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/internal/wire"
)

// A generator says how the resources of one type are drawn from a result and sent.
type generator struct {
	typeURL string
	// complete types list every resource in a state-of-the-world response, where
	// absence deletes.
	complete bool
	// lingers marks a type whose resources Envoy keeps until their parent goes. Taking
	// one away earlier would fail the requests of a parent that is still draining.
	lingers bool
	// outlastsChains marks a type that the proxy holds all of, and that a draining chain still reads.
	outlastsChains bool
	// empty, if set, answers for a name that is unknown, so that its parent can warm.
	empty func(name string) proto.Message
}

// generatorFor also serves the types that hooks add to a result.
func generatorFor(typeURL string) generator {
	g := generator{typeURL: typeURL}
	switch typeURL {
	case wire.ClusterType, wire.ListenerType:
		g.complete = true
	case wire.ScopedRouteType:
		g.complete, g.outlastsChains = true, true
	case wire.EndpointType:
		g.lingers = true
		g.empty = func(name string) proto.Message { return &endpointv3.ClusterLoadAssignment{ClusterName: name} }
	case wire.RouteType:
		g.lingers = true
		g.empty = func(name string) proto.Message { return &routev3.RouteConfiguration{Name: name} }
	case wire.SecretType, wire.ExtensionType:
		g.lingers = true
	}
	return g
}

// table returns an entry's resources of the type. A nil entry has none.
func (g generator) table(entry *cache.Entry) *engine.Table { return tableOf(entry, g.typeURL) }

func tableOf(entry *cache.Entry, typeURL string) *engine.Table {
	if entry == nil {
		return (*engine.Output)(nil).Table(typeURL)
	}
	return (*engine.Output)(entry.Result()).Table(typeURL)
}

// encode makes a resource that no result has.
func encode(typeURL, name string, message proto.Message) *wire.Resource {
	var queue wire.Queue
	defer queue.Wait()
	return queue.Resource(typeURL, name, func(encoder *wire.Encoder) wire.Part { return encoder.Message(message, nil) })
}
