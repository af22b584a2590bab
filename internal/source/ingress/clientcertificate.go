package ingress

import (
	"cmp"
	"net/http"
	"reflect"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func clientCertificateFamily() Family {
	return Family{Title: "Client certificates", Protects: true, Annotations: []Annotation{
		{
			Name:   "auth-tls-secret",
			Of:     Both,
			Grade:  Partly,
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.clients.key = v.reference(kind.Secret) },
			Effect: "The Secret with `ca.crt`, and perhaps `ca.crl`, that the host's clients are checked against. " +
				"A failure ends the handshake, where nginx answered 400. Plain HTTP that is not redirected gets 403",
		},
		{
			Name:   "auth-tls-verify-client",
			Grade:  Partly,
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.clients.mode = v.oneOf("on", "off", "optional", "optional_no_ca") },
			Effect: "`on`, `off`, `optional` or `optional_no_ca`. With `optional`, a bad certificate ends the handshake",
		},
		{
			Name:   "auth-tls-verify-depth",
			Grade:  Partly,
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.clients.depth = new(v.number(0, 99)) },
			Effect: "How many intermediate certificates there may be; by default 1",
		},
		{
			Name:   "auth-tls-match-cn",
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.clients.subject = v.containing() },
			Effect: "403 unless this regular expression finds a match in the certificate's subject",
		},
		{
			Name:   "auth-tls-pass-certificate-to-upstream",
			Guards: Hosts,
			read:   func(s *settings, v *value) { s.clients.passOn = v.flag() },
			Effect: "The backend gets `ssl-client-cert`. " +
				"It always gets `ssl-client-verify`, `ssl-client-subject-dn` and `ssl-client-issuer-dn`, and never a client's own",
		},
		{
			Name:   "auth-tls-error-page",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.clients.errorPage = readLocation(v) },
			Effect: "302 to here for a missing or bad certificate. TLS sessions on the host are then not resumed",
		},
	}}
}

type clientCheck struct {
	key model.Key
	// authority is zero unless clients are asked for a certificate.
	authority cluster.Secret
	mode      string
	depth     *uint32
	// subject is an expression for all of it.
	subject   string
	passOn    bool
	errorPage filter.Template
}

const subjectHeader = "ssl-client-subject-dn"

func clientCheckNames() []string {
	return []string{
		"auth-tls-secret",
		"auth-tls-verify-client",
		"auth-tls-verify-depth",
		"auth-tls-match-cn",
		"auth-tls-pass-certificate-to-upstream",
		"auth-tls-error-page",
	}
}

func (c *clientCheck) isOn() bool { return c.authority.Name != "" }

func (c *clientCheck) isRequired() bool { return c.isOn() && (c.mode == "on" || c.subject != "") }

func (r *reading) finishClientCheck() {
	s, c := r.settings, &r.settings.clients
	switch {
	case c.mode == "off" && c.subject == "":
	case c.mode == "off":
		r.lose(s.at("auth-tls-match-cn"), model.InvalidValue, Hosts, "no client can meet it while auth-tls-verify-client is off; remove one")
	case c.key != model.Key{}:
		c.mode = cmp.Or(c.mode, "on")
		if authority, refusal := r.Secrets.Authorities(r.run, c.key); !r.refuse(s.at("auth-tls-secret"), Hosts, refusal) {
			c.authority = authority
		}
	case (c.mode != "" || c.subject != "") && s.closed != Hosts:
		r.lose(s.at(clientCheckNames()...), model.InvalidValue, Hosts, "it needs auth-tls-secret; add that")
	}
}

func (t *settlement) settleClientCheck() {
	for _, o := range t.members {
		switch own := o.settings.clients; {
		case !own.isOn():
		case t.name == hosts.Any:
			t.closed = true
			t.tell(o, o.settings.at("auth-tls-secret"), model.Unsupported, model.AnswersError, "clients can be checked only for a named host; give each rule one")
		case !t.clients.isOn():
			t.clients = own
		case !reflect.DeepEqual(own, t.clients): // its paths must not be open to the clients of another authority
			if t.shut == nil {
				t.shut = map[model.Key]bool{}
			}
			t.shut[o.Key] = true
			t.tell(o, o.settings.at(clientCheckNames()...), model.Conflict, model.AnswersError,
				"an older Ingress checks the clients of %s in another way; make the two alike", t.name)
		}
	}
}

// build returns what a host's filter chains need.
func (c *clientCheck) build() (*listener.ClientCheck, []listener.TrustedHeader) {
	if !c.isOn() {
		return nil, nil
	}
	built := &listener.ClientCheck{CA: c.authority, MaxDepth: ptr.Deref(c.depth, 1) + 1, Untrusted: c.mode == "optional_no_ca" || c.errorPage != nil}
	built.Optional = c.mode != "on" || built.Untrusted
	verdict, certificate := "SUCCESS", ""
	switch {
	case built.Untrusted:
		verdict = "%CEL(connection.mtls ? (connection.peer_certificate_valid ? 'SUCCESS' : 'FAILED') : 'NONE')%"
	case built.Optional: // a bad one has ended the handshake. A resumed session does not say that it was valid.
		verdict = "%CEL(connection.mtls ? 'SUCCESS' : 'NONE')%"
	}
	if c.passOn {
		certificate = "%DOWNSTREAM_PEER_CERT%"
	}
	return built, []listener.TrustedHeader{
		{Name: "ssl-client-verify", Format: verdict},
		{Name: subjectHeader, Format: "%DOWNSTREAM_PEER_SUBJECT%"},
		{Name: "ssl-client-issuer-dn", Format: "%DOWNSTREAM_PEER_ISSUER%"},
		{Name: "ssl-client-cert", Format: certificate},
	}
}

// guardClients adds the routes that turn away whom the handshake has let in.
func (l *lowering) guardClients(h *host, p *port, add func(uint64, route.Spec)) {
	c := &h.clients
	if !c.isOn() || !p.tls {
		return
	}
	unwanted := map[string]route.CertificateMatch{"on": route.NoValidCertificate, "optional": route.InvalidCertificate}[c.mode]
	if c.errorPage != nil && unwanted != route.AnyCertificate {
		add(hosts.GuardRank, l.answerWithLocation("bad-certificate", route.Match{Certificate: unwanted}, http.StatusFound, c.errorPage, false))
	}
	if c.subject != "" {
		others := route.ValueMatch{Name: subjectHeader, Type: route.ValueRegex, Value: c.subject, Invert: true}
		add(hosts.GuardRank, answer("other-subject", route.Match{Headers: []route.ValueMatch{others}}, http.StatusForbidden))
	}
}

// refusePlainHTTP keeps a host that needs a certificate from being reached without TLS.
func (r *rule) refusePlainHTTP() bool {
	if r.port.tls || !r.host.clients.isRequired() || r.path.startsWithAny(r.config.notAuthenticated) {
		return false
	}
	r.spec = answer(r.spec.Name, r.spec.Match, http.StatusForbidden)
	return true
}

var withoutClientHeaders = &route.HeaderEdits{Remove: []string{"ssl-client-verify", subjectHeader, "ssl-client-issuer-dn", "ssl-client-cert"}}

// mayForgeClientHeaders reports whether a client without TLS could write those that backends believe.
func (r *rule) mayForgeClientHeaders() bool { return !r.port.tls && r.host.clients.isOn() }

func (r *rule) applyClientHeaders() {
	if r.mayForgeClientHeaders() {
		r.edit(withoutClientHeaders, nil)
	}
}
