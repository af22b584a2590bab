package ingress

import (
	"iter"
	"reflect"
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A host is what the Ingresses on one have in common. It changes far less often than they do.
type host struct {
	// owner is the oldest of them.
	owner model.Key
	// closed has all its requests answer 503.
	closed bool
	// regex has its paths read as regular expressions.
	regex bool
	// guarded says that some of its paths keep clients out.
	guarded bool
	// losers are the paths that another Ingress has won, and shut the Ingresses whose paths are closed.
	losers map[pathID]bool
	shut   map[model.Key]bool
	// canaries are by the path that they share.
	canaries map[pathKey][]ownedPath

	// aliases are served alike, and twin redirects here.
	aliases []string
	twin    string
	appRoot appRoot

	// secure says that it is meant to be reached by HTTPS. Its certificate is zero if there is none to serve.
	secure      bool
	hasChain    bool
	certificate cluster.Secret
	serverTLS   *listener.TLSSettings
	clients     clientCheck
	// passthrough gets its TLS connections undecrypted.
	passthrough *ownedPath
}

type pathID struct {
	object model.Key
	index  int
}

// An ownedPath is a path with its Ingress.
type ownedPath struct {
	owner *object
	*path
}

// plainHost is the outcome for most hosts.
var plainHost = &host{}

// A settlement is the work on one host.
type settlement struct {
	work
	host
	name string
	// members are its Ingresses that are no canaries, with the one that wins first.
	members []*object
}

// settleHost returns nil for a host that no Ingress has.
func (s *Source) settleHost(run *memo.Run, key hostKey) *host {
	claims := s.claims.Values(run, key)
	if len(claims) == 0 && key.name != hosts.Any {
		return nil
	}
	t := settlement{work: s.begin(run, key.proxy, classKey(key.proxy.Value())), name: key.name}
	canaries := slices.DeleteFunc(slices.Clone(claims), func(o *object) bool { return !o.settings.canary.on })
	t.members = slices.DeleteFunc(claims, func(o *object) bool { return o.settings.canary.on })
	t.settlePaths(canaries)
	if len(t.members) > 0 || key.name == hosts.Any {
		t.settleClientCheck()
		t.settleAppRoot()
		t.settleAliases()
		t.settleTLS()
	}
	s.Table.Report(run, key.proxy.Value(), t.problems.Problems)
	if t.needsOwnRules() {
		t.owner = t.ownerKey()
		s.Table.Attachments.Emit(run, key.proxy.Value(), hosts.Attachment{Route: t.owner, Lowering: hostLowering{s, key}})
	}
	if reflect.ValueOf(&t.host).Elem().IsZero() {
		return plainHost
	}
	return new(t.host)
}

func (t *settlement) ownerKey() model.Key {
	if len(t.members) == 0 {
		return classKey(t.id.Value())
	}
	return t.members[0].Key
}

// tell reports a problem of one of the host's Ingresses.
func (t *settlement) tell(o *object, at *report.Field, reason model.Reason, effect model.Effect, format string, args ...any) {
	t.problems.Problems = append(t.problems.Problems, report.Place{Object: o.Key, Field: at}.Problem(effect, report.Refuse(reason, format, args...)))
}

func (t *settlement) pathsOf(objects []*object) iter.Seq[ownedPath] {
	return func(yield func(ownedPath) bool) {
		for _, o := range objects {
			for _, p := range o.pathsOn(t.name) {
				if !yield(ownedPath{o, p}) {
					return
				}
			}
		}
	}
}

// settlePaths gives each to the oldest Ingress that claims it.
func (t *settlement) settlePaths(canaries []*object) {
	winners := map[pathKey]*object{}
	var regexMaker *object
	for p := range t.pathsOf(t.members) {
		if winner := winners[p.normal()]; winner != nil {
			t.lose(p, winner)
			continue
		}
		winners[p.normal()] = p.owner
		t.guarded = t.guarded || t.minds(p.owner.settings)
		if regexMaker == nil && t.isNginx() && p.owner.settings.makesRegexHost(p.path) {
			regexMaker = p.owner
		}
	}
	t.closed = slices.ContainsFunc(t.members, func(o *object) bool { return o.settings.closed == Hosts })
	if regexMaker != nil {
		t.makeRegex(regexMaker)
	}
	for p := range t.pathsOf(canaries) {
		t.addCanary(p, winners[p.normal()])
	}
}

func (t *settlement) lose(p ownedPath, winner *object) {
	if t.losers == nil {
		t.losers = map[pathID]bool{}
	}
	t.losers[pathID{p.owner.Key, p.index}] = true
	switch isCopy := winner.Key.Namespace == p.owner.Key.Namespace && winner.Key.Name == p.owner.Key.Name; {
	case p.owner.settings.canary.suspected: // that has been reported
	case winner == p.owner:
		t.tell(p.owner, p.at(), model.Conflict, model.Dropped, "an earlier rule has this path on %s too; remove one", t.name)
	case !isCopy && (p.kind != defaultPath || t.name != hosts.Any || len(p.owner.hosts) == 1): // else it still serves its own hosts
		t.tell(p.owner, p.at(), model.Conflict, model.Dropped, "%s has this on %s too, and wins it; remove one, or make this a canary", winner.Key, t.name)
	}
}

// makeRegex warns the Ingresses whose paths come to mean more than they say.
func (t *settlement) makeRegex(maker *object) {
	t.regex = true
	for p := range t.pathsOf(t.members) {
		if p.kind != defaultPath && (p.text != "/" || p.kind == exactPath) && !p.owner.settings.makesRegexHost(p.path) && p.owner != maker {
			t.tell(p.owner, p.at().Child("path"), model.Conflict, model.Approximated,
				"as in ingress-nginx, %s makes every path of %s a regular expression, so this one matches all that starts so, in any case; "+
					"give one of them another host", maker.Key, t.name)
		}
	}
}

// firstToSet returns the oldest member with any of some host-wide annotations, and the others whose values differ.
func (t *settlement) firstToSet(names ...string) (first *object, others []*object) {
	for _, o := range t.members {
		differs := func(name string) bool { return o.settings.written[name].text != first.settings.written[name].text }
		switch {
		case !o.settings.has(names...):
		case first == nil:
			first = o
		case slices.ContainsFunc(names, differs):
			others = append(others, o)
		}
	}
	return first, others
}

// winnerOf is firstToSet for the annotations whose losers are only told.
func (t *settlement) winnerOf(names ...string) *object {
	first, others := t.firstToSet(names...)
	for _, o := range others {
		t.tell(o, o.settings.at(names...), model.Conflict, model.Ignored,
			"it is for all of %s, where %s sets it too, and wins; make the two alike", t.name, first.Key)
	}
	return first
}

// hasOwnTable says that a host's TLS connections reach no other host, and no other's reach it.
func (h *host) hasOwnTable() bool { return h.clients.isOn() || h.passthrough != nil }
