package filter

import (
	"cmp"
	"strings"
	"time"

	mutationrulesv3 "github.com/envoyproxy/go-control-plane/envoy/config/common/mutation_rules/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	extauthzv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/ext_authz/v3"
	headermutationv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/header_mutation/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/route"
)

const (
	authorizationName = "xdskit.authorization"
	// Envoy's own 200 milliseconds would refuse requests whenever the service is busy.
	authorizationTimeout = 10 * time.Second
)

// Authorization asks another service whether a request may pass, by Envoy's own protocol.
// If the service cannot be reached, the answer is 403.
type Authorization struct {
	Cluster cluster.Name
	GRPC    bool
	// RequestHeaders are sent to it. With none, gRPC sends all, and HTTP only Authorization.
	RequestHeaders []string
	// PathPrefix and ResponseHeaders are for HTTP. The backend gets those headers from the
	// answer, or with none all of its headers.
	PathPrefix      string
	ResponseHeaders []string
	// MaxBody, unless zero, has the body sent too. A longer one gets a 413.
	MaxBody uint32
	// Before, if set, changes the request first. A route's own edits come only after every filter.
	Before *route.HeaderEdits
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (a Authorization) Config(site route.Site) (route.FilterConfig, error) {
	settings := &extauthzv3.ExtAuthz{AllowedHeaders: headerList(a.RequestHeaders), ValidateMutations: true}
	if a.MaxBody > 0 {
		settings.WithRequestBody = &extauthzv3.BufferSettings{MaxRequestBytes: a.MaxBody, PackAsBytes: a.GRPC}
	}
	if a.GRPC {
		// The cluster's name, which is the default, is no valid authority.
		target := &corev3.GrpcService_EnvoyGrpc{ClusterName: a.Cluster.String(), Authority: a.Cluster.Host}
		settings.Services = &extauthzv3.ExtAuthz_GrpcService{GrpcService: &corev3.GrpcService{
			TargetSpecifier: &corev3.GrpcService_EnvoyGrpc_{EnvoyGrpc: target},
			Timeout:         durationpb.New(authorizationTimeout),
		}}
	} else {
		settings.Services = &extauthzv3.ExtAuthz_HttpService{HttpService: a.httpService(site)}
	}
	filters := []proto.Message{settings}
	if a.Before != nil {
		filters = []proto.Message{headerMutation(a.Before), settings}
	}
	config, err := route.NewFilterConfig(authorizationName, wrapped(filters...))
	return config.Calling(a.Cluster), err
}

// IsAuthorization reports whether a route's settings are those of an [Authorization].
func IsAuthorization(config route.FilterConfig) bool { return config.Filter() == authorizationName }

func (a Authorization) httpService(site route.Site) *extauthzv3.HttpService {
	return &extauthzv3.HttpService{
		ServerUri: &corev3.HttpUri{
			Uri:              "http://" + a.Cluster.Host,
			HttpUpstreamType: &corev3.HttpUri_Cluster{Cluster: a.Cluster.String()},
			Timeout:          durationpb.New(authorizationTimeout),
		},
		PathPrefix:            a.PathPrefix,
		AuthorizationResponse: &extauthzv3.AuthorizationResponse{AllowedUpstreamHeaders: cmp.Or(headerList(a.ResponseHeaders), allButFraming(site))},
	}
}

// headerMutation returns the filter that makes the edits that a route would.
func headerMutation(edits *route.HeaderEdits) *headermutationv3.HeaderMutation {
	built := route.Build(route.Spec{Filters: route.Filters{RequestHeaders: edits}}, route.Site{})[0]
	var mutations []*mutationrulesv3.HeaderMutation
	for _, name := range built.RequestHeadersToRemove {
		mutations = append(mutations, &mutationrulesv3.HeaderMutation{Action: &mutationrulesv3.HeaderMutation_Remove{Remove: name}})
	}
	for _, header := range built.RequestHeadersToAdd {
		mutations = append(mutations, &mutationrulesv3.HeaderMutation{Action: &mutationrulesv3.HeaderMutation_Append{Append: header}})
	}
	return &headermutationv3.HeaderMutation{Mutations: &headermutationv3.Mutations{RequestMutations: mutations}}
}

func headerList(names []string) *matcherv3.ListStringMatcher {
	if len(names) == 0 {
		return nil
	}
	list := &matcherv3.ListStringMatcher{}
	for _, name := range names {
		list.Patterns = append(list.Patterns, route.ValueExact.Build(strings.ToLower(name), route.Site{}))
	}
	return list
}

// allButFraming selects an answer's headers but those that describe the answer itself,
// which would corrupt the request. RE2 cannot negate, so the pattern spells out the rest.
func allButFraming(site route.Site) *matcherv3.ListStringMatcher {
	pattern := notStartingWith([]string{":", "connection", "content-", "host", "transfer-encoding"})
	return &matcherv3.ListStringMatcher{Patterns: []*matcherv3.StringMatcher{route.ValueRegex.Build(pattern, site)}}
}

// notStartingWith returns a pattern for the texts that have none of some sorted prefixes.
func notStartingWith(prefixes []string) string {
	var firsts, branches string
	for len(prefixes) > 0 {
		first := prefixes[0][:1]
		var rests []string
		for ; len(prefixes) > 0 && prefixes[0][:1] == first; prefixes = prefixes[1:] {
			rests = append(rests, prefixes[0][1:])
		}
		firsts += first
		if rests[0] != "" {
			branches += "|" + first + notStartingWith(rests)
		}
	}
	return "(?:[^" + firsts + "].*" + branches + ")?"
}
