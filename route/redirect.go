package route

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/check"
)

// Redirect answers with the request's URL, changed in the parts that are set.
type Redirect struct {
	// Scheme is "http" or "https".
	Scheme   string
	Hostname string
	// Port defaults to that of Scheme if it is set, and else to the listener's. It
	// is left out of the URL where it is the scheme's own.
	Port uint16
	// KeepPort has an unset Port stand for the one in the request, or for none with a Hostname.
	KeepPort bool
	// Path may bring its own query and fragment, if it replaces the whole path.
	Path *PathChange
	// StatusCode is 301, 302, 303, 307 or 308. Zero means 302.
	StatusCode int
}

// Validate reports all that would make Envoy refuse the redirect or send a bad URL.
func (r Redirect) Validate() error {
	var faults check.Faults
	faults.Require(slices.Contains([]string{"", "http", "https"}, r.Scheme), "scheme", "must be http or https")
	if r.Hostname != "" {
		faults.Add("hostname", check.Hostname(r.Hostname))
	}
	faults.Add("path", r.Path.validate(check.Target))
	_, known := r.responseCode()
	faults.Require(known, "statusCode", "must be 301, 302, 303, 307 or 308")
	return faults.Err()
}

func (r Redirect) responseCode() (code routev3.RedirectAction_RedirectResponseCode, known bool) {
	switch r.StatusCode {
	case http.StatusMovedPermanently:
		return routev3.RedirectAction_MOVED_PERMANENTLY, true
	case 0, http.StatusFound:
		return routev3.RedirectAction_FOUND, true
	case http.StatusSeeOther:
		return routev3.RedirectAction_SEE_OTHER, true
	case http.StatusTemporaryRedirect:
		return routev3.RedirectAction_TEMPORARY_REDIRECT, true
	case http.StatusPermanentRedirect:
		return routev3.RedirectAction_PERMANENT_REDIRECT, true
	}
	return 0, false
}

func schemePort(secure bool) uint16 {
	if secure {
		return 443
	}
	return 80
}

// port returns the port to redirect to, and whether a URL leaves it out.
func (r Redirect) port(site Site) (port uint16, implied bool) {
	if r.Scheme != "" {
		own := schemePort(r.Scheme == "https")
		return cmp.Or(r.Port, own), r.Port == 0 || r.Port == own
	}
	own := schemePort(site.TLS)
	port = cmp.Or(r.Port, site.Port, own)
	return port, port == own
}

// apply makes base redirect, and returns the routes that this takes. Envoy prints
// any port that it is given, and keeps the port in the client's Host unless it is
// given a host.
func (r Redirect) apply(base *routev3.Route, site Site) []*routev3.Route {
	action := &routev3.RedirectAction{HostRedirect: r.Hostname}
	action.ResponseCode, _ = r.responseCode()
	if r.Scheme != "" {
		action.SchemeRewriteSpecifier = &routev3.RedirectAction_SchemeRedirect{SchemeRedirect: r.Scheme}
	}
	switch {
	case r.Path == nil || r.Path.PrefixOnly:
	case r.Path.Pattern != "":
		action.PathRewriteSpecifier = &routev3.RedirectAction_RegexRewrite{RegexRewrite: r.Path.buildSubstitution(site)}
	default:
		action.PathRewriteSpecifier = &routev3.RedirectAction_PathRedirect{PathRedirect: r.Path.Value}
	}
	base.Action = &routev3.Route_Redirect{Redirect: action}

	switch port, implied := r.port(site); {
	case r.KeepPort && r.Port == 0:
	case !implied:
		action.PortRedirect = uint32(port)
	case r.Hostname != "":
	case site.Host != "" && !strings.HasPrefix(site.Host, "*"):
		action.HostRedirect = site.Host
	default:
		hostHasPort := ValueMatch{Name: ":authority", Value: ".*:[0-9]+", Type: ValueRegex}
		withPort := proto.CloneOf(base)
		withPort.Match.Headers = append(withPort.Match.Headers, hostHasPort.buildHeader(site))
		if r.Scheme != "" && port != schemePort(site.TLS) { // Envoy itself drops the old scheme's port
			ownPort := ValueMatch{Name: ":authority", Value: fmt.Sprint(".*:", schemePort(site.TLS)), Type: ValueRegex}.buildHeader(site)
			ownPort.InvertMatch = true
			withPort.Match.Headers = append(withPort.Match.Headers, ownPort)
		}
		withPort.GetRedirect().PortRedirect = uint32(port)
		return []*routev3.Route{withPort, base}
	}
	return []*routev3.Route{base}
}
