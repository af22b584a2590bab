package explain

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	earlymutationv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/early_header_mutation/header_mutation/v3"

	"github.com/xdskit/xdskit/internal/srds"
)

const (
	forwardedProto = "x-forwarded-proto"
	forwardedFor   = "x-forwarded-for"
)

// manage does what a connection manager does before it picks a route.
func (w *walk) manage(manager *hcmv3.HttpConnectionManager) {
	name := manager.GetRds().GetRouteConfigName()
	if w.scoped = manager.GetScopedRoutes().GetName(); w.scoped != "" {
		name = srds.Name(w.scoped, srds.Of(w.request.headers[":authority"]))
		w.Scope = name
	}
	table := w.table(name)
	w.cleanHeaders(manager, table)
	contentType, _, _ := strings.Cut(w.request.headers["content-type"], "+")
	w.IsGRPC = contentType == "application/grpc"
	if !slices.Contains(strings.Fields("GET HEAD POST PUT PATCH DELETE OPTIONS TRACE"), w.request.headers[":method"]) {
		w.policies = append(w.policies, Policy{Name: "method", Depends: "over HTTP/1, Envoy answers 400 to a method that it does not know"})
	}
	if path, _ := w.request.path(); manager.GetNormalizePath().GetValue() && strings.Contains(path, "%00") {
		w.end(Answers, http.StatusBadRequest, "a path with %%00 cannot be normalized")
		return
	}
	w.cleanPath(manager)
	filters := manager.HttpFilters
	if protocol, isUpgrade := w.request.upgrade(); isUpgrade {
		at := slices.IndexFunc(manager.UpgradeConfigs, func(u *hcmv3.HttpConnectionManager_UpgradeConfig) bool {
			return strings.EqualFold(u.UpgradeType, protocol)
		})
		if at < 0 {
			w.end(Answers, http.StatusForbidden, "the listener allows no upgrade to %s", protocol)
			return
		}
		if own := manager.UpgradeConfigs[at].Filters; len(own) > 0 {
			filters = own
		}
	}
	w.route(table, filters)
}

func (w *walk) table(name string) *routev3.RouteConfiguration {
	if w.tables[name] == nil {
		if found := w.result.Routes(name); len(found) > 0 {
			w.tables[name] = found[0]
		}
	}
	return w.tables[name]
}

// upgrade leaves out the offers that Envoy passes over.
func (e *exchange) upgrade() (protocol string, isUpgrade bool) {
	protocol = e.headers["upgrade"]
	isOffered := protocol != "" && strings.Contains(strings.ToLower(e.headers["connection"]), "upgrade")
	isPassedOver := protocol == "h2c" || strings.HasPrefix(protocol, "TLS/")
	return protocol, isOffered && !isPassedOver
}

func (w *walk) cleanHeaders(manager *hcmv3.HttpConnectionManager, table *routev3.RouteConfiguration) {
	r := w.request
	if manager.GetCommonHttpProtocolOptions().GetHeadersWithUnderscoresAction() == corev3.HttpProtocolOptions_DROP_HEADER {
		maps.DeleteFunc(r.headers, func(name, _ string) bool { return strings.Contains(name, "_") })
	}
	for _, extension := range manager.EarlyHeaderMutationExtensions {
		early, _ := unpack(extension.TypedConfig).(*earlymutationv3.HeaderMutation)
		for _, mutation := range early.GetMutations() {
			delete(r.headers, mutation.GetRemove())
			w.mayBeRelayed = w.mayBeRelayed || mutation.GetAppend().GetHeader().GetKey() == forwardedFor
		}
	}
	for _, name := range table.GetInternalOnlyHeaders() {
		delete(r.headers, name)
	}
	own := "http"
	if r.secure {
		own = "https"
	}
	isEdge := manager.GetUseRemoteAddress().GetValue() && manager.XffNumTrustedHops == 0
	w.mayBeRelayed = !isEdge && (w.mayBeRelayed || r.headers[forwardedFor] != "")
	if _, isSent := r.headers[forwardedProto]; isEdge || !isSent {
		r.headers[forwardedProto] = own
	}
	if r.headers[":scheme"] = strings.ToLower(r.headers[forwardedProto]); r.headers[":scheme"] != "http" && r.headers[":scheme"] != "https" {
		r.headers[":scheme"] = own
	}
}

var (
	escape  = regexp.MustCompile("%[0-9A-Fa-f]{2}|[\"<>^`{|}\\\\]")
	slashes = regexp.MustCompile("//+")
)

func (w *walk) cleanPath(manager *hcmv3.HttpConnectionManager) {
	path, query := w.request.path()
	cleaned := path
	if manager.GetNormalizePath().GetValue() {
		cleaned = withoutDotSegments(escape.ReplaceAllStringFunc(cleaned, normalizeCharacter))
	}
	if manager.MergeSlashes && strings.Contains(cleaned, "//") {
		if cleaned = slashes.ReplaceAllString(cleaned, "/"); cleaned == "/" {
			cleaned = "//" // Envoy keeps both the first and the last
		}
	}
	if cleaned != path {
		w.Target, w.request.headers[":path"] = cleaned+query, cleaned+query
	}
}

func normalizeCharacter(text string) string {
	const unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	switch code, _ := strconv.ParseUint(text[1:], 16, 8); { // only an escape has one
	case text == `\`:
		return "/"
	case len(text) == 1:
		return fmt.Sprintf("%%%02X", text[0])
	case strings.IndexByte(unreserved, byte(code)) >= 0:
		return string(rune(code))
	}
	return text
}

// withoutDotSegments keeps empty segments and a final slash, unlike path.Clean.
func withoutDotSegments(path string) string {
	var kept []string
	segments := strings.Split(path[1:], "/")
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}
