package route

import (
	"cmp"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/internal/check"
)

// Rewrite changes a request on its way to the backend.
type Rewrite struct {
	// Hostname replaces the Host header, unless it is empty.
	Hostname string
	Path     *PathChange
}

// PathChange replaces a path, and keeps the query.
type PathChange struct {
	// PrefixOnly replaces only the segments that a prefix match selected. Value may
	// then be empty, to strip them.
	PrefixOnly bool
	Value      string
}

// Validate reports all that would make Envoy refuse the rewrite or send a bad request.
func (r Rewrite) Validate() error {
	var faults check.Faults
	if r.Hostname != "" {
		faults.Add("hostname", check.Hostname(r.Hostname))
	}
	faults.Add("path", r.Path.validate(check.URLPath))
	return faults.Err()
}

func (c *PathChange) validate(checkWhole func(string) error) error {
	switch {
	case c == nil || c.PrefixOnly && c.Value == "":
		return nil
	case c.PrefixOnly:
		return check.URLPath(c.Value)
	}
	return checkWhole(c.Value)
}

func (c *PathChange) replacesPrefix() bool { return c != nil && c.PrefixOnly }

func (r *Rewrite) then(next *Rewrite) *Rewrite {
	if r == nil || next == nil {
		return cmp.Or(next, r)
	}
	return &Rewrite{Hostname: cmp.Or(next.Hostname, r.Hostname), Path: cmp.Or(next.Path, r.Path)}
}

// A prefixSwap replaces one piece of text at the start of a path by another,
// which is all that Envoy's prefix_rewrite does.
type prefixSwap struct {
	from, to string
	// wholePath is set if from must be all of the path.
	wholePath bool
}

// prefixSwaps returns the swaps that together replace whole segments. A single
// one would turn "/old/x" into "//x" or "/newx".
func prefixSwaps(match Path, change PathChange) []prefixSwap {
	from, to := match.stem(), strings.TrimRight(change.Value, "/")
	below := prefixSwap{from: from + "/", to: to + "/"}
	if from == "" {
		return []prefixSwap{below}
	}
	return []prefixSwap{{from: from, to: cmp.Or(to, "/"), wholePath: true}, below}
}

func (s prefixSwap) apply(built *routev3.Route) {
	if s.wholePath {
		built.Match.PathSpecifier = &routev3.RouteMatch_Path{Path: s.from}
	} else {
		built.Match.PathSpecifier = &routev3.RouteMatch_Prefix{Prefix: s.from}
	}
	switch action := built.Action.(type) {
	case *routev3.Route_Route:
		action.Route.PrefixRewrite = s.to
	case *routev3.Route_Redirect:
		action.Redirect.PathRewriteSpecifier = &routev3.RedirectAction_PrefixRewrite{PrefixRewrite: s.to}
	}
}

func (r *Rewrite) apply(action *routev3.RouteAction) {
	if r == nil {
		return
	}
	if r.Hostname != "" {
		action.HostRewriteSpecifier = &routev3.RouteAction_HostRewriteLiteral{HostRewriteLiteral: r.Hostname}
	}
	if r.Path != nil && !r.Path.PrefixOnly {
		action.PathRewrite = escapeFormat(r.Path.Value)
	}
}
