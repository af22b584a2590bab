// Package explain says what Envoy will do with a request. It reads only the generated xDS,
// so it works for every input API, and follows Envoy's steps: listener, filter chain,
// connection manager, virtual host, route, HTTP filters, cluster.
package explain

import (
	"fmt"
	"regexp"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/translate"
)

// Explainer answers for one proxy. It is not safe for concurrent use.
type Explainer struct {
	result    *translate.Result
	listeners []*listenerv3.Listener
	tables    map[string]*routev3.RouteConfiguration
	patterns  map[string]*regexp.Regexp
}

// New returns the explainer of a result.
func New(result *translate.Result) *Explainer {
	return &Explainer{result: result, listeners: result.Listeners(), tables: map[string]*routev3.RouteConfiguration{}, patterns: map[string]*regexp.Regexp{}}
}

// Explanation is the way of one request. A name is empty if the request did not get that far.
type Explanation struct {
	Listener, Chain, Certificate, Scope, Host string
	// Target is the path and query by which it is routed, if the proxy has cleaned those.
	Target string
	// IsGRPC says that an answer of the proxy's own is a 200 with the gRPC status that stands for it.
	IsGRPC bool
	// Outcomes are several where the proxy picks one by weight.
	Outcomes []Outcome
	// Misses are the nearest, where nothing matches.
	Misses []Miss
}

// Action is what a proxy does with a request.
type Action uint8

const (
	// Refuses gives no HTTP answer.
	Refuses Action = iota
	// Answers gives the proxy's own.
	Answers
	// Redirects is Answers with a location.
	Redirects
	// Forwards sends it to a cluster.
	Forwards
	// Relays passes the connection on to a cluster, unread.
	Relays
)

// Outcome is one end that a request can have.
type Outcome struct {
	Action Action
	// Share is of 1.
	Share float64
	Route string
	// Policies are in force for the request, in the order in which it meets them.
	Policies []Policy

	// Status is the proxy's own. With Forwards it is 503 for a cluster without endpoints, and else zero.
	Status   int
	Location string
	// Why is set for an answer that no rule spells out. Culprit is then the filter that gave it, if any.
	Why, Culprit string

	Cluster   string
	Endpoints []string
	// Host and Target are what the backend gets.
	Host, Target string
}

// Policy is something that a proxy does to a request besides routing it.
type Policy struct {
	// Name is one of a few words, which test tables rely on. Detail may change.
	Name, Detail string
	// Depends, if set, says how the outcome may differ at run time.
	Depends string
}

// Miss is a listener, host or route that a request has not matched.
type Miss struct {
	// Route is set for a route, and else Name.
	Name, Route string
	Why         string
}

// IsCertain reports whether nothing at run time, but the backend itself, can change the outcome.
func (o Outcome) IsCertain() bool {
	for _, policy := range o.Policies {
		if policy.Depends != "" {
			return false
		}
	}
	return true
}

// A walk follows one request.
type walk struct {
	*Explainer
	Explanation
	request *exchange
	// policies are those of the connection.
	policies []Policy
	// scoped names the chain's routes if they are split into scopes.
	scoped string
	// mayBeRelayed says that a header may stand in for the client's address.
	mayBeRelayed bool
}

// Explain fails only for a request that cannot be sent.
func (x *Explainer) Explain(request Request) (Explanation, error) {
	parsed, err := request.parse()
	if err != nil {
		return Explanation{}, err
	}
	w := walk{Explainer: x, request: parsed}
	w.connect()
	return w.Explanation, nil
}

func (w *walk) end(action Action, status int, format string, args ...any) {
	w.Outcomes = []Outcome{{Action: action, Share: 1, Status: status, Why: fmt.Sprintf(format, args...), Policies: w.policies}}
}
