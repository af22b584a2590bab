package route

import (
	"cmp"
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
)

// Filters change a request or its response. The zero value changes nothing.
type Filters struct {
	RequestHeaders  *HeaderEdits
	ResponseHeaders *HeaderEdits
	// Redirect answers in place of a backend, so it excludes Rewrite.
	Redirect *Redirect
	Rewrite  *Rewrite
	Mirrors  []Mirror
	// Configs turn on HTTP filters of the listener.
	Configs []FilterConfig
}

func (f Filters) validate(match Match) error {
	var faults check.Faults
	if f.RequestHeaders != nil {
		faults.Add("requestHeaders", f.RequestHeaders.Validate())
	}
	if f.ResponseHeaders != nil {
		faults.Add("responseHeaders", f.ResponseHeaders.Validate())
	}
	if f.Redirect != nil {
		faults.Add("redirect", f.Redirect.Validate())
		faults.Require(f.Rewrite == nil, "rewrite", "cannot be combined with a redirect")
	}
	if f.Rewrite != nil {
		faults.Add("rewrite", f.Rewrite.Validate())
	}
	matchesPrefix := match.Path.Type == PathPrefix || match.Path.Type == PathTextPrefix
	faults.Require(!f.pathChange().replacesPrefix() || matchesPrefix, "", "a prefix can be replaced only with a prefix match")
	for i, mirror := range f.Mirrors {
		faults.AddItem("mirrors", i, mirror.validate())
	}
	for _, config := range f.Configs {
		faults.Require(config.filter != "", "configs", "must come from NewFilterConfig")
	}
	return faults.Err()
}

func (f Filters) pathChange() *PathChange {
	switch {
	case f.Redirect != nil:
		return f.Redirect.Path
	case f.Rewrite != nil:
		return f.Rewrite.Path
	}
	return nil
}

func (f Filters) forBackend(b Backend) Filters {
	if b.Filters == nil {
		return f
	}
	return f.Then(*b.Filters)
}

// Then returns the effect of f followed by next.
func (f Filters) Then(next Filters) Filters {
	return Filters{
		RequestHeaders:  f.RequestHeaders.then(next.RequestHeaders),
		ResponseHeaders: f.ResponseHeaders.then(next.ResponseHeaders),
		Redirect:        cmp.Or(next.Redirect, f.Redirect),
		Rewrite:         f.Rewrite.then(next.Rewrite),
		Mirrors:         slices.Concat(f.Mirrors, next.Mirrors),
		Configs:         slices.Concat(f.Configs, next.Configs),
	}
}

// fitsWeightedCluster reports whether Envoy can apply the filters to one of a
// route's clusters alone.
func (f *Filters) fitsWeightedCluster() bool {
	return f == nil || f.Redirect == nil && f.pathChange() == nil && len(f.Mirrors)+len(f.Configs) == 0
}

func (f Filters) appendCalled(names []cluster.Name) []cluster.Name {
	for _, config := range f.Configs {
		if config.calls != (cluster.Name{}) {
			names = append(names, config.calls)
		}
	}
	return names
}
