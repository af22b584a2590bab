package ingress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// otherControllers are the parts of the prefixes under which other controllers take settings.
func otherControllers() []string {
	return []string{
		"ingress.kubernetes.io", "nginx.org", "nginx.com", "haproxy.org", "haproxy.com", "haproxy-ingress.github.io", "konghq.com", "projectcontour.io",
		"k8s.apisix.apache.org", "networking.gke.io", "ingress.gcp.kubernetes.io", "ingress.cilium.io", "ingress.pomerium.io", "zalando.org",
	}
}

// mayShapeTraffic is false for the annotations of other tools, such as cert-manager's or Helm's.
func mayShapeTraffic(key string) bool {
	domain, name, _ := strings.Cut(key, "/")
	return meantPrefix(key) != "" || domain == "kubernetes.io" && name == "ingress.allow-http" ||
		slices.ContainsFunc(otherControllers(), func(other string) bool { return strings.HasSuffix(domain, other) })
}

// splitKey returns a key's prefix, with its slash, and its name. After one of ours, the slash may have slipped.
func splitKey(key string) (prefix, name string) {
	end := strings.IndexByte(key, '/') + 1
	for _, ours := range [...]string{NginxPrefix, HigressPrefix} {
		if end == 0 && len(key) > len(ours) && strings.HasPrefix(key, strings.TrimSuffix(ours, "/")) {
			end = len(ours)
		}
	}
	return key[:end], key[end:]
}

// meantPrefix returns the one of ours that a key has, or has a slip of.
func meantPrefix(key string) string {
	switch prefix, _ := splitKey(key); {
	case prefix == NginxPrefix || prefix == HigressPrefix:
		return prefix
	case strings.HasPrefix(prefix, "nginx") && check.Nearest(prefix, NginxPrefix) != "":
		return NginxPrefix
	case strings.HasPrefix(prefix, "hi") && check.Nearest(prefix, HigressPrefix) != "":
		return HigressPrefix
	}
	return ""
}

// guardWords suggest that an annotation with one in its name keeps clients out.
var guardWords = []string{
	"auth", "jwt", "oidc", "snippet", "waf",
	"whitelist", "allowlist", "allow-list", "blacklist", "denylist", "deny-list", "blocklist", "source-range",
}

// guessScope returns what an annotation that cannot be read may have been meant to guard.
func guessScope(key string) Scope {
	if !mayShapeTraffic(key) {
		return Nothing
	}
	_, name := splitKey(key)
	if e, _ := annotations().find(cmp.Or(nearestName(name), name)); e != nil && meantPrefix(key) != "" {
		return e.Guards
	}
	isGuard := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	if slices.ContainsFunc(guardWords, isGuard) {
		return Paths
	}
	return Nothing
}

func nearestName(name string) string {
	if e, _ := annotations().find(name); e != nil {
		return name
	}
	return check.Nearest(strings.ReplaceAll(name, "_", "-"), annotations().names...)
}

// recognize returns the entry of a key that the dialect reads. It reports any other, and returns nil.
func (r *reading) recognize(key string) (_ *entry, subject string) {
	at, prefix := annotationField(key), meantPrefix(key)
	_, name := splitKey(key)
	e, subject := annotations().find(name)
	switch nearest := nearestName(name); {
	case prefix == "":
		r.lose(at, model.Unsupported, guessScope(key), "it is another controller's, and is not honoured; use an annotation of this dialect, or remove it")
	case nearest == "":
		r.lose(at, model.UnknownAnnotation, guessScope(key), "neither ingress-nginx nor Higress has it; remove it")
	case key != prefix+nearest:
		r.lose(at, model.UnknownAnnotation, guessScope(key), "it is not known; did you mean %s?", prefix+nearest)
	case r.isInDialect(e, prefix, at):
		return e, subject
	}
	return nil, ""
}

// isInDialect reports an annotation that only the other controller reads.
func (r *reading) isInDialect(e *entry, prefix string, at *report.Field) bool {
	switch {
	case r.isNginx() && !e.Of.isHigress() && prefix == HigressPrefix:
		r.lose(at, model.UnknownAnnotation, e.Guards, "ingress-nginx reads it only as %s; rename it, or use the dialect higress", NginxPrefix+e.Name)
	case r.isNginx() && e.Of.isHigress():
		r.lose(at, model.UnknownAnnotation, e.Guards, "only Higress has it; remove it, or use the dialect higress")
	case r.isNginx():
		return true
	case e.Of == Higress && prefix == NginxPrefix:
		r.lose(at, model.UnknownAnnotation, e.Guards, "Higress reads it only under the prefix %s; rename it", HigressPrefix)
	case e.Of != Nginx || !e.Grade.IsCarried():
		return true
	case e.protects || e.Guards != Nothing:
		r.problems.Addf(at, model.UnknownAnnotation, model.Approximated,
			"Higress ignores it, but it protects the backend, so it is carried out as in ingress-nginx; remove it if that is not wanted")
		return true
	default:
		r.lose(at, model.UnknownAnnotation, Nothing, "Higress ignores it; remove it, or use the dialect nginx")
	}
	return false
}
