package ingress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/tlscontext"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

func serverTLSFamily() Family {
	version := func(field func(*settings) *string) func(*settings, *value) {
		return func(s *settings, v *value) {
			*field(s) = strings.TrimPrefix(v.oneOf("TLSv1.0", "TLSv1.1", "TLSv1.2", "TLSv1.3"), "TLSv")
		}
	}
	ciphers := func(s *settings, v *value) { s.serverTLS.Ciphers = v.ciphers() }
	return Family{Title: "TLS", Annotations: []Annotation{
		{
			Name:   "ssl-ciphers",
			Grade:  Partly,
			Guards: Hosts,
			Key:    "ssl-ciphers",
			read:   ciphers,
			Effect: "The host's ciphers up to TLS 1.2. Those that Envoy lacks, such as `DHE-`, are left out, and words such as `HIGH` stand for its own six",
		},
		{
			Name:   "ssl-prefer-server-ciphers",
			Grade:  Partly,
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.serverTLS.PreferClientCiphers = !v.flag() },
			Effect: "Whose order of ciphers counts, up to TLS 1.2",
		},
		{Name: "ssl-cipher", Of: HigressEitherPrefix, Guards: Hosts, read: ciphers, Effect: "The host's ciphers up to TLS 1.2"},
		{
			Name:   "tls-min-protocol-version",
			Of:     HigressEitherPrefix,
			Guards: Hosts,
			read:   version(func(s *settings) *string { return &s.serverTLS.MinVersion }),
			Effect: "The host's lowest version, from `TLSv1.0` to `TLSv1.3`",
		},
		{
			Name:   "tls-max-protocol-version",
			Of:     HigressEitherPrefix,
			Guards: Hosts,
			read:   version(func(s *settings) *string { return &s.serverTLS.MaxVersion }),
			Effect: "Its highest",
		},
		{
			Name:   "ssl-passthrough",
			Of:     Both,
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.serverTLS.passthrough = v.flag() },
			Effect: "The host's TLS goes undecrypted to the backend of `/`. No guard can apply to it, so one on the same host closes that",
		},
	}}
}

type serverTLS struct {
	listener.TLSSettings
	passthrough bool
}

// ciphers reads an OpenSSL list, as far as Envoy can follow it.
func (v *value) ciphers() []string {
	var chosen, excluded, unknown []string
	for word := range strings.FieldsFuncSeq(v.text, func(c rune) bool { return strings.ContainsRune(":, '\"", c) }) {
		switch {
		case word[0] == '!' || word[0] == '-':
			excluded = append(excluded, word[1:])
		case slices.Contains(tlscontext.Ciphers(), word):
			chosen = append(chosen, word)
		case slices.Contains([]string{"ALL", "DEFAULT", "HIGH"}, word):
			chosen = append(chosen, tlscontext.DefaultCiphers()...)
		case word[0] == '+' || word[0] == '@' || strings.HasPrefix(word, "TLS_"): // an order, or one of TLS 1.3
		default:
			ofKind := slices.DeleteFunc(tlscontext.DefaultCiphers(), func(cipher string) bool { return !isCipherOf(cipher, word) })
			chosen = append(chosen, ofKind...)
			if len(ofKind) == 0 {
				unknown = append(unknown, word)
			}
		}
	}
	var ciphers []string
	for _, cipher := range chosen {
		if !slices.Contains(ciphers, cipher) && !slices.ContainsFunc(excluded, func(word string) bool { return word == cipher || isCipherOf(cipher, word) }) {
			ciphers = append(ciphers, cipher)
		}
	}
	v.require(len(ciphers) > 0, "has no cipher that Envoy has; use some of %s", strings.Join(tlscontext.Ciphers(), ":"))
	if len(ciphers) > 0 && len(unknown) > 0 {
		v.differs("Envoy lacks %.200s; the others are used", strings.Join(unknown, ", "))
	}
	return ciphers
}

// cipherParts has the part of a cipher's name for each kind that OpenSSL spells in another way.
var cipherParts = map[string]string{
	"EECDH":  "ECDHE",
	"kEECDH": "ECDHE",
	"ECDH":   "ECDHE",
	"AESGCM": "GCM",
	"aRSA":   "RSA",
	"aECDSA": "ECDSA",
	"SHA1":   "SHA",
}

// isCipherOf reports whether a cipher is of all the kinds that OpenSSL's "ECDHE+AESGCM" names.
func isCipherOf(cipher, kinds string) bool {
	for kind := range strings.SplitSeq(kinds, "+") {
		part := cmp.Or(cipherParts[kind], kind)
		if !slices.Contains(strings.Split(cipher, "-"), part) {
			return false
		}
	}
	return true
}

// versions reads nginx's list of them as a range.
func (v *value) versions() (lowest, highest string) {
	var versions []string
	for _, word := range strings.Fields(v.text) {
		version := map[string]string{"TLSv1": "1.0", "TLSv1.1": "1.1", "TLSv1.2": "1.2", "TLSv1.3": "1.3"}[word]
		v.require(version != "" || word == "SSLv2" || word == "SSLv3", "must list some of TLSv1, TLSv1.1, TLSv1.2 and TLSv1.3")
		if version != "" {
			versions = append(versions, version)
		}
	}
	v.require(len(versions) > 0, "must list a version of TLS")
	if v.refusal != nil {
		return "", ""
	}
	return slices.Min(versions), slices.Max(versions)
}

func serverTLSNames() []string {
	return []string{"ssl-ciphers", "ssl-prefer-server-ciphers", "ssl-cipher", "tls-min-protocol-version", "tls-max-protocol-version"}
}

func (r *reading) finishServerTLS() {
	s := r.settings
	if tls := &s.serverTLS; tls.MinVersion == "" && cmp.Or(tls.MaxVersion, "1.2") < "1.2" {
		tls.MinVersion = "1.0"
	}
	if err := s.serverTLS.Validate(); err != nil {
		r.lose(s.at(serverTLSNames()...), model.InvalidValue, Hosts, "%v", err)
		s.serverTLS.TLSSettings = listener.TLSSettings{}
	}
	if s.serverTLS.passthrough && (s.isGuarded() || s.has("auth-tls-secret")) {
		r.lose(s.at("ssl-passthrough"), model.Conflict, Hosts, "no guard can check connections that stay encrypted; remove this or the guards")
	}
}

func (t *settlement) settleServerTLS() {
	if o := t.winnerOf(serverTLSNames()...); o != nil {
		t.serverTLS = &o.settings.serverTLS.TLSSettings
	}
	o := t.winnerOf("ssl-passthrough")
	if o == nil || !o.settings.serverTLS.passthrough || t.closed {
		return
	}
	at := o.settings.at("ssl-passthrough")
	var root *ownedPath
	for p := range t.pathsOf([]*object{o}) {
		if root == nil && (p.text == "/" || p.kind == defaultPath) {
			root = &p
		}
	}
	switch {
	case root != nil && t.losers[pathID{o.Key, root.index}]:
		t.tell(o, at, model.Conflict, model.Ignored, "another Ingress has the path / of %s, and so its connections; remove one", t.name)
	case root == nil || root.closed || root.toDestinations || t.name == hosts.Any:
		t.closed = true
		t.tell(o, at, model.InvalidValue, model.AnswersError, "it needs a rule with a host, the path / and a Service; until then %s is closed", t.name)
	case t.clients.isOn() || slices.ContainsFunc(t.members, func(other *object) bool { return other.settings.isGuarded() }):
		t.closed = true
		t.tell(o, at, model.Conflict, model.AnswersError,
			"another Ingress guards %s, which it cannot do on connections that stay encrypted; until one goes, the host is closed", t.name)
	default:
		t.passthrough = root
	}
}

// A passthroughLowering gives the one stream of a host that stays encrypted.
type passthroughLowering struct {
	source  *Source
	proxy   proxyID
	backend service.Reference
	at      *report.Field
}

func (t *settlement) attachPassthrough(site hosts.SiteID) {
	name, p := site.Value().Hostname, t.passthrough
	t.Table.Attachments.Emit(t.run, t.id.Value(), hosts.Attachment{
		Route: p.owner.Key, Traffic: hosts.PassedTLS, Bindings: []hosts.Binding{{Site: site, Hostname: name, Domain: name}},
		Lowering: passthroughLowering{t.Source, t.id, p.backend, p.backendAt()},
	})
}

// Lower implements [hosts.Lowering].
func (pl passthroughLowering) Lower(run *memo.Run, use hosts.Use) hosts.Route {
	problems := report.Report{Object: use.Route}
	name, _, refusal := pl.source.Services.Find(run, pl.proxy.Value(), pl.backend)
	problems.Refused(pl.at, model.AnswersError, refusal)
	stream := hosts.Stream{Forward: listener.Forward{Backends: []listener.Backend{{Cluster: name}}}}
	return hosts.Route{Streams: []hosts.Stream{stream}, Problems: problems.Problems}
}
