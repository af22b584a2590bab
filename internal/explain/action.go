package explain

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/wire"
)

func (w *walk) answerUnrouted(at place, o Outcome) {
	o.Share = 1
	w.Outcomes = append(w.Outcomes, w.pass(at, o))
}

// follow adds the outcomes of a route that takes a share of the requests.
func (w *walk) follow(at place, share float64) {
	o := Outcome{Share: share, Route: at.route.Name}
	switch action := at.route.Action.(type) {
	case *routev3.Route_DirectResponse:
		o.Action, o.Status = Answers, int(action.DirectResponse.Status)
		for _, added := range at.route.ResponseHeadersToAdd {
			if strings.EqualFold(added.Header.Key, "location") && o.Status/100 == 3 {
				o.Action = Redirects
				w.fillLocation(&o, added.Header.Value)
			}
		}
	case *routev3.Route_Redirect:
		o.Action, o.Location = Redirects, w.location(at.route.Match, action.Redirect)
		o.Status = [...]int{301, 302, 303, 307, 308}[action.Redirect.ResponseCode]
	case *routev3.Route_Route:
		w.forward(at, o, action.Route)
		return
	}
	w.Outcomes = append(w.Outcomes, w.pass(at, o))
}

var formatCommand = regexp.MustCompile(`%(?:REQ\(([^)]*)\)|[^%]*)%`)

func (w *walk) fillLocation(o *Outcome, format string) {
	o.Location = formatCommand.ReplaceAllStringFunc(format, func(command string) string {
		switch header := formatCommand.FindStringSubmatch(command)[1]; {
		case command == "%%":
			return "%"
		case header != "" && !strings.HasPrefix(header, forwardedFor) && header != "x-request-id":
			return w.request.headers[strings.ToLower(header)]
		}
		o.Policies = []Policy{{Name: "response headers", Detail: "set location", Depends: "the proxy fills in what stands between percent signs"}}
		return command
	})
}

func (w *walk) forward(at place, whole Outcome, action *routev3.RouteAction) {
	clusters := action.GetWeightedClusters().GetClusters()
	if len(clusters) == 0 {
		clusters = []*routev3.WeightedCluster_ClusterWeight{{Name: action.GetCluster(), Weight: wrapperspb.UInt32(1)}}
	}
	var total float64
	for _, weighted := range clusters {
		total += float64(weighted.Weight.GetValue())
	}
	for _, weighted := range clusters {
		o := whole
		o.Action, o.Share = Forwards, whole.Share*float64(weighted.Weight.GetValue())/total
		o.Host = cmp.Or(weighted.GetHostRewriteLiteral(), action.GetHostRewriteLiteral(), w.request.headers[":authority"])
		o.Target = w.rewritten(at.route.Match, action.PrefixRewrite, action.RegexRewrite, strings.ReplaceAll(action.PathRewrite, "%%", "%"))
		o.Policies = slices.Concat(forwardingPolicies(action), headerPolicies(weighted.RequestHeadersToAdd, weighted.RequestHeadersToRemove, "request"),
			headerPolicies(weighted.ResponseHeadersToAdd, weighted.ResponseHeadersToRemove, "response"))
		if exists := w.reach(&o, weighted.Name); !exists {
			o.Action, o.Status = Answers, [...]int{503, 404, 500}[action.ClusterNotFoundResponseCode]
		} else if len(o.Endpoints) == 0 {
			o.Status = http.StatusServiceUnavailable
		}
		w.Outcomes = append(w.Outcomes, w.pass(at, o))
	}
}

var backreference = regexp.MustCompile(`\\.|\$`)

// rewritten returns the request's path and query after at most one kind of change.
func (w *walk) rewritten(match *routev3.RouteMatch, prefix string, substitution *matcherv3.RegexMatchAndSubstitute, whole string) string {
	path, query := w.request.path()
	switch matched := cmp.Or(match.GetPrefix(), match.GetPathSeparatedPrefix(), path); {
	case prefix != "":
		path = prefix + path[len(matched):]
	case substitution != nil:
		template := backreference.ReplaceAllStringFunc(substitution.Substitution, func(written string) string {
			return cmp.Or(map[string]string{"$": "$$", `\\`: `\`}[written], "${"+written[1:]+"}")
		})
		path = w.compile(substitution.Pattern.Regex, false).ReplaceAllString(path, template)
	case whole != "":
		path = whole
	}
	return path + query
}

func (w *walk) location(match *routev3.RouteMatch, redirect *routev3.RedirectAction) string {
	headers := w.request.headers
	scheme := cmp.Or(redirect.GetSchemeRedirect(), headers[":scheme"])
	host, port := splitPort(headers[":authority"])
	isOldDefault := scheme != headers[forwardedProto] && port == map[string]string{"http": ":80", "https": ":443"}[headers[forwardedProto]]
	switch {
	case redirect.PortRedirect != 0:
		port = ":" + strconv.Itoa(int(redirect.PortRedirect))
	case redirect.HostRedirect != "" || isOldDefault:
		port = ""
	}
	target := w.rewritten(match, redirect.GetPrefixRewrite(), redirect.GetRegexRewrite(), redirect.GetPathRedirect())
	if strings.Contains(redirect.GetPathRedirect(), "?") {
		target = redirect.GetPathRedirect()
	}
	return scheme + "://" + cmp.Or(redirect.HostRedirect, host) + port + "/" + strings.TrimPrefix(target, "/")
}

// reach gives an outcome its cluster and endpoints, and reports whether the cluster exists.
func (w *walk) reach(o *Outcome, name string) bool {
	clusters := w.result.Clusters(name)
	switch {
	case name == wire.UnresolvedCluster:
		o.Why = "the backend could not be resolved"
		return false
	case len(clusters) == 0:
		o.Cluster, o.Endpoints = name, []string{"those of the bootstrap's cluster"}
		return true
	}
	c := clusters[0]
	assignment := c.LoadAssignment
	if discovered := w.result.Endpoints(name); len(discovered) > 0 {
		assignment = discovered[0]
	}
	for _, group := range assignment.GetEndpoints() {
		for _, member := range group.LbEndpoints {
			o.Endpoints = append(o.Endpoints, describeEndpoint(member.GetEndpoint().GetAddress().GetSocketAddress(), group.Priority))
		}
	}
	if c.GetType() == clusterv3.Cluster_ORIGINAL_DST {
		o.Endpoints = []string{"the address that the client asked for"}
	}
	if c.TransportSocket != nil {
		o.Policies = append(o.Policies, Policy{Name: "backend tls"})
	} else if len(c.TransportSocketMatches) > 0 {
		o.Policies = append(o.Policies, Policy{Name: "backend tls", Detail: "with the endpoints that are in the mesh"})
	}
	if o.Cluster = name; len(o.Endpoints) == 0 {
		o.Why = "the input gives it no ready endpoints"
	}
	return true
}

func describeEndpoint(socket *corev3.SocketAddress, priority uint32) string {
	text := net.JoinHostPort(socket.GetAddress(), strconv.Itoa(int(socket.GetPortValue())))
	if net.ParseIP(socket.GetAddress()) == nil {
		text += " (by DNS)"
	}
	if priority > 0 {
		text += " (if others fail)"
	}
	return text
}

func forwardingPolicies(action *routev3.RouteAction) (policies []Policy) {
	if limit := cmp.Or(action.Timeout.AsDuration(), action.GetMaxStreamDuration().GetMaxStreamDuration().AsDuration()); limit > 0 {
		policies = append(policies, Policy{Name: "timeout", Detail: limit.String()})
	}
	if idle := action.IdleTimeout.AsDuration(); idle > 0 {
		policies = append(policies, Policy{Name: "idle timeout", Detail: idle.String()})
	}
	if retry := action.RetryPolicy; retry != nil {
		policies = append(policies, Policy{Name: "retries", Detail: fmt.Sprintf("%d, on %s", retry.NumRetries.GetValue(), retry.RetryOn)})
	}
	if len(action.HashPolicy) > 0 {
		policies = append(policies, Policy{Name: "affinity", Detail: "by a hash of the request"})
	}
	for _, mirror := range action.RequestMirrorPolicies {
		policies = append(policies, Policy{Name: "mirror", Detail: mirror.Cluster})
	}
	return policies
}

func headerPolicies(added []*corev3.HeaderValueOption, removed []string, side string) []Policy {
	var edits []string
	for _, name := range removed {
		edits = append(edits, "remove "+name)
	}
	for _, header := range added {
		verb := "set "
		if header.AppendAction == corev3.HeaderValueOption_APPEND_IF_EXISTS_OR_ADD {
			verb = "add "
		}
		edits = append(edits, verb+header.Header.Key) // its value may be a key
	}
	if len(edits) == 0 {
		return nil
	}
	return []Policy{{Name: side + " headers", Detail: strings.Join(edits, ", ")}}
}
