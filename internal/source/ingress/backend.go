package ingress

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func backendFamily() Family {
	return Family{Title: "Backends", Annotations: []Annotation{
		{
			Name:   "backend-protocol",
			Of:     Both,
			Grade:  Partly,
			Guards: Paths,
			read:   readProtocol,
			Effect: "`HTTP`, `HTTPS`, `GRPC`, `GRPCS`, `HTTP2`, or `AUTO_HTTP` for the listener's scheme. `FCGI` closes the paths. " +
				"Without it, a port's `appProtocol` may ask for HTTP/2",
		},
		{
			Name:   "service-upstream",
			Key:    "service-upstream",
			read:   func(s *settings, v *value) { s.backend.tuning.ByClusterIP = v.flag() },
			Effect: "Sends to the Service's cluster IP, in place of its endpoints",
		},
		{
			Name:   "proxy-ssl-secret",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.backend.secret = v.reference(kind.Secret) },
			Effect: "The Secret with the proxy's own `tls.crt` and `tls.key`, if it has them, and the `ca.crt` to check the backend against",
		},
		{
			Name:   "proxy-ssl-verify",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.backend.verify = v.onOff() },
			Effect: "`on` checks the backend's certificate, without a Secret against the system's authorities. In Higress's dialect a Secret always does",
		},
		{Name: "proxy-ssl-verify-depth", Grade: Ignored, Effect: "Envoy takes a backend's chain of any length; remove it"},
		{
			Name:   "proxy-ssl-name",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.backend.name = v.checked(check.Hostname) },
			Effect: "The name that the certificate must have",
		},
		{
			Name:   "proxy-ssl-server-name",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.backend.sendName = v.onOff() },
			Effect: "`on` sends that name as SNI",
		},
		{
			Name:   "proxy-ssl-protocols",
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.backend.tls.MinVersion, s.backend.tls.MaxVersion = v.versions() },
			Effect: "The versions, from the lowest listed to the highest; by default 1.2 and 1.3",
		},
		{
			Name:   "proxy-ssl-ciphers",
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.backend.tls.Ciphers = v.ciphers() },
			Effect: "The ciphers, read as `ssl-ciphers` is",
		},
	}}
}

type backend struct {
	tuning   service.Tuning
	protocol string
	// tls is what the annotations say of it directly. The rest of it is made of the fields below.
	tls              cluster.TLS
	secret           model.Key
	verify, sendName bool
	name             string
}

func readProtocol(s *settings, v *value) {
	s.backend.protocol = v.oneOf("HTTP", "HTTPS", "GRPC", "GRPCS", "HTTP2", "AUTO_HTTP", "FCGI")
	if s.backend.protocol == "FCGI" {
		v.fail(model.Unsupported, "Envoy does not speak FastCGI; put an HTTP server in front of the backend")
	}
}

func (r *reading) finishBackend() {
	s, b := r.settings, &r.settings.backend
	if s.serverTLS.passthrough && b.protocol != "GRPCS" { // the backend speaks TLS to plain HTTP's requests too
		b.protocol = "HTTPS"
	}
	switch b.protocol {
	case "GRPC", "GRPCS", "HTTP2":
		b.tuning.Protocol = new(cluster.HTTP2)
	case "HTTP", "HTTPS", "AUTO_HTTP":
		b.tuning.Protocol = new(cluster.HTTP1)
	}
	hasSecret := b.secret != model.Key{}
	switch {
	case slices.Contains([]string{"HTTPS", "GRPCS", "AUTO_HTTP"}, b.protocol), hasSecret && !r.isNginx() && cmp.Or(b.protocol, "HTTP") != "HTTP":
		b.tuning.TLS = r.backendTLS(b)
	case (hasSecret || b.verify) && s.closed == Nothing:
		r.lose(s.at("proxy-ssl-secret", "proxy-ssl-verify"), model.InvalidValue, Nothing, "the backend is sent plain text; set backend-protocol to HTTPS or GRPCS")
	}
}

func (r *reading) backendTLS(b *backend) *cluster.TLS {
	tls, at := b.tls, r.settings.at("proxy-ssl-secret")
	if b.sendName {
		tls.ServerName = b.name
	}
	if *b.tuning.Protocol == cluster.HTTP2 {
		tls.ALPN = []string{"h2"}
	}
	var refusal *report.Refusal
	hasSecret := b.secret != model.Key{}
	if written := input.Get[corev1.Secret](r.Feed, r.run, b.secret).Value; hasSecret && (written == nil || secret.DataOf(written)[corev1.TLSCertKey] != "") {
		tls.Certificate, refusal = r.Secrets.KeyPair(r.run, b.secret)
	}
	switch {
	case refusal != nil || !b.verify && (r.isNginx() || !hasSecret):
	case hasSecret:
		tls.CA, refusal = r.Secrets.Authorities(r.run, b.secret)
	default:
		tls.CA = r.Secrets.AuthorityFiles("", "")
	}
	if tls.CA.Name != "" && b.name != "" {
		tls.Names = []string{b.name}
	}
	r.refuse(at, Paths, refusal)
	return &tls
}

// backendsOf returns those of the rule's own path, or of a canary's. The fallback may be zero.
func (r *rule) backendsOf(p ownedPath, fallback cluster.Name) []route.Backend {
	targets := r.targetsOf(p)
	backends := make([]route.Backend, len(targets))
	for i := range targets {
		backends[i] = r.backendOf(p.owner, &targets[i], fallback)
	}
	return backends
}

func (r *rule) backendOf(owner *object, t *target, fallback cluster.Name) route.Backend {
	name, tuning := t.name, r.settings.backend.tuning
	tuning.Algorithm, tuning.Fallback = r.balancingOf(owner).algorithm, fallback
	if r.settings.backend.protocol == "AUTO_HTTP" && !r.port.tls {
		tuning.TLS = nil
	}
	if t.refusal == nil {
		t.adjust(&tuning)
	} else {
		effect := model.AnswersError
		if fallback != (cluster.Name{}) {
			name, tuning.Fallback, effect = fallback, cluster.Name{}, model.Approximated
		}
		r.problems.Problems = append(r.problems.Problems, report.Place{Object: owner.Key, Field: t.at}.Problem(effect, t.refusal))
	}
	if name == (cluster.Name{}) {
		return route.Backend{Weight: t.weight}
	}
	return route.Backend{Cluster: r.tuned(name, tuning), Weight: t.weight, Filters: owner.settings.headers.controls}
}
