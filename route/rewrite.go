package route

import (
	"cmp"
	"errors"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"

	"github.com/xdskit/xdskit/internal/check"
)

// Rewrite changes a request on its way to the backend.
type Rewrite struct {
	// Hostname replaces the Host header, unless it is empty. It may have a port.
	Hostname string
	Path     *PathChange
}

// PathChange replaces a path, and keeps the query.
type PathChange struct {
	// PrefixOnly replaces only what a prefix match selected. Value may then be empty,
	// to strip it.
	PrefixOnly bool
	// Pattern is an RE2 expression. If set, only its matches are replaced, and \1 to \9
	// in Value stand for its groups.
	Pattern string
	Value   string
}

// Validate reports all that would make Envoy refuse the rewrite or send a bad request.
func (r Rewrite) Validate() error {
	var faults check.Faults
	if r.Hostname != "" {
		faults.Add("hostname", check.Authority(r.Hostname))
	}
	faults.Add("path", r.Path.validate(check.URLPath))
	return faults.Err()
}

func (c *PathChange) validate(checkWhole func(string) error) error {
	switch {
	case c == nil || c.PrefixOnly && c.Value+c.Pattern == "":
		return nil
	case c.Pattern != "" && c.PrefixOnly:
		return errors.New("a pattern cannot be combined with PrefixOnly")
	case c.Pattern != "":
		if _, err := check.Regex(c.Pattern); err != nil {
			return err
		}
		return check.Substitution(c.Value, c.Pattern)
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
	if match.Type == PathTextPrefix {
		whole := prefixSwap{from: normalize(match.Value), to: cmp.Or(change.Value, "/")}
		if change.Value == "" && !strings.HasSuffix(whole.from, "/") {
			return []prefixSwap{{from: whole.from + "/", to: "/"}, whole}
		}
		return []prefixSwap{whole}
	}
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

func (r *Rewrite) apply(action *routev3.RouteAction, site Site) {
	if r == nil {
		return
	}
	if r.Hostname != "" {
		action.HostRewriteSpecifier = &routev3.RouteAction_HostRewriteLiteral{HostRewriteLiteral: r.Hostname}
	}
	switch {
	case r.Path == nil || r.Path.PrefixOnly:
	case r.Path.Pattern != "":
		action.RegexRewrite = r.Path.buildSubstitution(site)
	default:
		action.PathRewrite = escapeFormat(r.Path.Value)
	}
}

func (c *PathChange) buildSubstitution(site Site) *matcherv3.RegexMatchAndSubstitute {
	return &matcherv3.RegexMatchAndSubstitute{Pattern: buildRegex(c.Pattern, site), Substitution: c.Value}
}
