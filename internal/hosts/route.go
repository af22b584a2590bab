package hosts

import (
	"net/http"
	"time"
	"unique"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Attachment says where one gateway serves one route object.
type Attachment struct {
	Route model.Key
	// Bindings are all on one site, unless the traffic is HTTP and the lowering [Fixed].
	Bindings []Binding
	Traffic  Traffic
	// Lowering is asked only for proxies that are in use.
	Lowering Lowering
}

// Traffic is what a port or a site carries, and so which of a route object's rules it needs.
type Traffic uint8

const (
	// HTTP may have come by TLS.
	HTTP Traffic = iota
	// PassedTLS stays encrypted, and is routed by its server name.
	PassedTLS
	// TCP may have come by TLS.
	TCP
	// UDP goes to the backends of a route's one stream.
	UDP
)

// Lowering gives the rules of route objects. Its values must be comparable.
type Lowering interface {
	Lower(*memo.Run, Use) Route
}

// Use says what a route object's rules are wanted for.
type Use struct {
	Route   model.Key
	Proxy   unique.Handle[model.Proxy]
	Traffic Traffic
	// Host, Port and TLS are those of one place where they are served, or zero if there is none.
	Host string
	Port uint16
	TLS  bool
}

// Fixed is the lowering of a kind whose rules are the same for every use.
type Fixed struct{ *memo.Unit[model.Key, Route] }

// Lower implements [Lowering].
func (f Fixed) Lower(run *memo.Run, use Use) Route { return f.Get(run, use.Route) }

// Route is a route object as rules that Envoy can serve.
type Route struct {
	Created time.Time
	// Rules are valid, and in the order that settles ties between them.
	Rules []route.Spec
	// Ranks, if set, has one for each rule, in place of its specificity on a gateway.
	Ranks []uint64
	// Placed stand in for Rules where the attachment has no bindings.
	Placed []Placed
	// Streams are the rules for connections that are not HTTP, in order.
	Streams  []Stream
	Problems []model.Problem
	// KeepsOrder has the rules keep their order, however specific each is.
	KeepsOrder bool
	// Unavailable has a backend that could not be resolved answer 503 on a gateway, in place of 500.
	Unavailable bool
	// ServesAny says that at least one rule is served as written or, where they keep their
	// written order, that it has any for the traffic.
	ServesAny bool
	// LostMatches says that a fault cost it a match, so that having no rules is not what it asks for.
	LostMatches bool
	// Consulted are the hosts whose services and policies the rules depend on.
	Consulted []string
}

// Stream forwards the connections that it matches.
type Stream struct {
	// Match has a server name, which may be Any, if and only if the traffic is PassedTLS.
	Match   listener.Match
	Forward listener.Forward
}

// Closed returns a rule that keeps its match and answers 500. Dropping a broken
// rule would hand its requests, unguarded, to a wider one.
func Closed(rule route.Spec) route.Spec {
	return route.Spec{Name: rule.Name, Match: rule.Match, Response: &route.Response{Status: http.StatusInternalServerError}}
}
