package ingress

import (
	"cmp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A certificate is one entry of an Ingress's tls.
type certificate struct {
	hosts []string
	// key is zero for an entry that asks for the default certificate.
	key model.Key
	// secret is zero unless it can be served.
	secret cluster.Secret
	index  int
}

// maxSearchedCertificates bounds those that are opened for each host that no entry lists.
const maxSearchedCertificates = 100

// certificates are all of an Ingress's.
type certificates struct {
	entries []certificate
	// byHost has the first that lists each host, and forAnyHost the first that lists none.
	byHost     map[string]*certificate
	forAnyHost *certificate
}

func indexCertificates(entries []certificate) *certificates {
	all := &certificates{entries: entries, byHost: map[string]*certificate{}}
	for i, c := range slices.Backward(entries) {
		for _, host := range c.hosts {
			all.byHost[host] = &entries[i]
		}
		if c.hosts == nil {
			all.forAnyHost = &entries[i]
		}
	}
	return all
}

func (r *reading) readCertificates(o *object, written []networkingv1.IngressTLS) *certificates {
	if r.problems.TakeLost(report.At("spec"), model.AnswersError, "tls") { // plain HTTP must not replace it
		r.close(Paths)
	}
	if len(written) == 0 {
		return nil
	}
	entries := make([]certificate, len(written))
	for i, entry := range written {
		at, c := report.At("spec.tls").Item(i), certificate{index: i}
		if len(entry.Hosts) > 0 {
			c.hosts = hosts.Hostnames(entry.Hosts, at.Child("hosts"), &r.problems)
		}
		if entry.SecretName != "" && !o.settings.canary.on {
			c.key = o.Key.Sibling(kind.Secret, o.Key.Namespace, entry.SecretName)
			if secret, refusal := r.Secrets.KeyPair(r.run, c.key); !r.problems.Refused(at.Child("secretName"), model.Dropped, refusal) {
				c.secret = secret
			}
		}
		entries[i] = c
	}
	return indexCertificates(entries)
}

// certificateFor returns the entry that lists a host, or else one whose certificate covers it, or
// else one that lists none. It returns nil if there is none of these.
func (t *settlement) certificateFor(o *object, host string) *certificate {
	all := o.certificates
	if all == nil {
		return nil
	}
	if c := all.byHost[host]; c != nil {
		return c
	}
	if !strings.HasPrefix(host, "*") && all.byHost[hosts.Wider(host)] != nil {
		return all.byHost[hosts.Wider(host)]
	}
	for i, c := range all.entries {
		if i == maxSearchedCertificates {
			t.tell(o, report.At("spec.tls"), model.InvalidValue, model.Ignored,
				"only the first %d entries are searched for a name that none lists; list every host", maxSearchedCertificates)
			break
		}
		if c.secret.Name != "" && t.Secrets.Covers(t.run, c.key, host) {
			return &all.entries[i]
		}
	}
	return all.forAnyHost
}

// findCertificate returns the oldest usable one for a name of the host, and whether any Ingress asks for TLS there.
func (t *settlement) findCertificate(name string) (secret cluster.Secret, asked bool) {
	var winner *object
	for _, o := range t.members {
		c := t.certificateFor(o, name)
		asked = asked || c != nil
		switch {
		case c == nil || c.secret.Name == "" || c.secret == secret:
		case winner == nil:
			winner, secret = o, c.secret
		case name == t.name && (winner.Key.Name != o.Key.Name || winner.Key.Namespace != o.Key.Namespace):
			t.tell(o, report.At("spec.tls").Item(c.index), model.Conflict, model.Ignored, "%s gives %s a certificate too, and wins; remove one", winner.Key, name)
		}
	}
	return secret, asked
}

// settleTLS emits a listener for each name of the host that needs a filter chain of its own.
func (t *settlement) settleTLS() {
	t.settleServerTLS()
	own, asked := t.findCertificate(t.name)
	if t.name == hosts.Any {
		t.certificate = cmp.Or(t.config.defaultCertificate, own)
		if t.certificate.Name != "" && !t.config.rejectsHandshake {
			t.listen(t.name, t.certificate)
		}
		t.listenForUnclaimed()
		return
	}
	above := plainHost
	if wildcard := hosts.Wider(t.name); wildcard != hosts.Any && !strings.HasPrefix(t.name, "*") {
		above = cmp.Or(t.hosts.Get(t.run, hostKey{t.id, wildcard}), plainHost)
	}
	t.secure = asked || above.secure || t.hasOwnTable()
	// The wildcard's chain would do, unless that leads to its own routes alone.
	if !asked && t.serverTLS == nil && !t.hasOwnTable() && !above.hasOwnTable() {
		return
	}
	t.hasChain = true
	t.certificate = cmp.Or(own, above.certificate, t.config.defaultCertificate)
	if t.certificate.Name == "" && t.passthrough == nil {
		t.reportNoCertificate()
	}
	t.listen(t.name, t.certificate)
	for _, name := range t.aliases {
		forAlias, _ := t.findCertificate(name)
		t.listen(name, cmp.Or(forAlias, t.certificate))
	}
	t.listenForTwin()
}

// reportNoCertificate is for the entries that name no Secret. Any other has been reported.
func (t *settlement) reportNoCertificate() {
	for _, o := range t.members {
		c := t.certificateFor(o, t.name)
		if c != nil && c.key == (model.Key{}) || c == nil && o.settings.clients.isOn() {
			t.tell(o, report.At("spec.tls"), model.SecretNotFound, model.Dropped,
				"%s has no certificate, so HTTPS to it fails; name a Secret, or set the option ingress.defaultCertificate", t.name)
		}
	}
}

func (t *settlement) listen(name string, certificate cluster.Secret) {
	l := hosts.Listener{Source: t.ownerKey(), TLS: t.serverTLS, Shares: name != hosts.Any && !t.hasOwnTable(), Streams: t.passthrough != nil}
	switch {
	case l.Streams:
		l.TLS = nil
	case certificate.Name == "":
		l.Closed = true
	default:
		l.Secrets = []cluster.Secret{certificate}
		l.Clients, l.Headers = t.clients.build()
	}
	t.addListeners(name, l)
}

// listenForUnclaimed gives a chain to each name that the certificates of Ingresses without a host list.
func (t *settlement) listenForUnclaimed() {
	seen := map[string]bool{}
	for _, o := range t.members {
		if o.certificates == nil {
			continue
		}
		for _, c := range o.certificates.entries {
			for _, name := range c.hosts {
				if c.secret.Name != "" && !seen[name] && !t.hasOwnTLS(name) {
					seen[name] = true
					t.addListeners(name, hosts.Listener{Source: o.Key, TLS: t.serverTLS, Shares: true, Secrets: []cluster.Secret{c.secret}})
				}
			}
		}
	}
}

// hasOwnTLS is false for a host with only plain rules, which so take no certificate from others.
func (t *settlement) hasOwnTLS(name string) bool {
	key := hostKey{t.id, name}
	if t.claims.Count(t.run, key) == 0 {
		return t.wishes.Count(t.run, key) > 0
	}
	return cmp.Or(t.hosts.Get(t.run, key), plainHost).hasChain
}

func (t *settlement) listenForTwin() {
	if t.twin == "" {
		return
	}
	if certificate, _ := t.findCertificate(t.twin); certificate.Name != "" {
		t.addListeners(t.twin, hosts.Listener{Source: t.ownerKey(), TLS: t.serverTLS, Shares: true, Secrets: []cluster.Secret{certificate}})
	}
}

func (t *settlement) addListeners(name string, l hosts.Listener) {
	for i := range t.config.ports {
		if port := &t.config.ports[i]; port.tls {
			l.Site = port.siteOf(name)
			t.Table.AddListener(t.run, l)
			if l.Streams {
				t.attachPassthrough(l.Site)
			}
		}
	}
}
