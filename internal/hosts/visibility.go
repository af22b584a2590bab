package hosts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Visibility lists the namespaces whose proxies see an object. Nil means all.
type Visibility []string

// Includes reports whether the proxies of a namespace see the object. For the empty one,
// that is whether all do.
func (v Visibility) Includes(namespace string) bool { return v == nil || slices.Contains(v, namespace) }

// ExportTo reads Istio's field of that name, for an object in the namespace own. An entry
// that is invalid shows the object to nobody.
func ExportTo(written []string, own string, at *report.Field, problems *report.Report) Visibility {
	if len(written) == 0 || slices.Contains(written, "*") {
		return nil
	}
	namespaces := Visibility{}
	for i, entry := range written {
		if entry == "." {
			entry = own
		}
		if entry != "~" && !problems.Invalid(at.Item(i), model.Dropped, check.Label(entry)) {
			namespaces = append(namespaces, entry)
		}
	}
	return namespaces
}

// Exceptions knows the hosts that look different from some namespace than from the rest.
// For all others, what is built once serves the proxies of every namespace.
type Exceptions struct {
	byNamespace *memo.Index[string, exception]
	sets        *memo.Unit[string, ExceptionSet]
}

type exception struct {
	host  string
	below bool
}

// ExceptionSet is those of one namespace.
type ExceptionSet struct {
	Hosts map[string]bool
	// Wide says that a wildcard makes an exception of more hosts than are listed.
	Wide bool
}

// Has reports whether a host may be an exception.
func (s ExceptionSet) Has(host string) bool { return s.Wide || s.Hosts[host] }

// NewExceptions declares the units of one kind of exception.
func NewExceptions(graph *memo.Graph) *Exceptions {
	x := &Exceptions{}
	x.byNamespace = memo.NewIndex[string](graph, func(a, b exception) int { return cmp.Compare(a.host, b.host) })
	x.sets = memo.NewUnit(graph, func(run *memo.Run, namespace string) ExceptionSet {
		set := ExceptionSet{Hosts: map[string]bool{}}
		for _, e := range slices.Concat(x.byNamespace.Values(run, namespace), x.byNamespace.Values(run, Any)) {
			set.Hosts[e.host], set.Wide = true, set.Wide || e.below
		}
		return set
	})
	return x
}

// AddHost emits that a host is an exception for some namespaces, or for each if one is Any.
func (x *Exceptions) AddHost(run *memo.Run, host string, namespaces ...string) {
	for _, namespace := range namespaces {
		x.byNamespace.Emit(run, namespace, exception{host: host})
	}
}

// AddPattern is AddHost for a setting that, on a wildcard, reaches all the hosts below.
func (x *Exceptions) AddPattern(run *memo.Run, pattern string, namespaces ...string) {
	for _, namespace := range namespaces {
		x.byNamespace.Emit(run, namespace, exception{pattern, strings.HasPrefix(pattern, "*")})
	}
}

// Of returns those of a namespace.
func (x *Exceptions) Of(run *memo.Run, namespace string) ExceptionSet {
	return x.sets.Get(run, namespace)
}
