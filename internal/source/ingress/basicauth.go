package ingress

import (
	"crypto/sha1"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func basicAuthFamily() Family {
	return Family{Title: "Passwords", Protects: true, Annotations: []Annotation{
		{
			Name:   "auth-type",
			Grade:  Partly,
			Guards: Paths,
			read:   readAuthType,
			Effect: "`basic`, checked by Lua. The backend gets no Authorization. `digest` closes the paths",
		},
		{
			Name:   "auth-secret",
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.basicAuth.key = v.reference(kind.Secret) },
			Effect: "The Secret with the users. " +
				"It takes the hashes `$apr1$`, `$1$`, `{SHA}`, `{SSHA}` and `{PLAIN}`, of passwords up to 128 bytes. " +
				"A user with bcrypt or any other is reported and cannot log in, as checking it would stall the proxy",
		},
		{
			Name:   "auth-secret-type",
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.basicAuth.keyPerUser = v.oneOf("auth-file", "auth-map") == "auth-map" },
			Effect: "`auth-file` has an htpasswd file in the key `auth`, and `auth-map` a key for each user",
		},
		{
			Name:   "auth-realm",
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.basicAuth.realm = v.checked(check.HeaderValue) },
			Effect: "The realm in WWW-Authenticate",
		},
	}}
}

type basicAuth struct {
	on, keyPerUser bool
	key            model.Key
	realm          string
	config         route.FilterConfig
}

func readAuthType(s *settings, v *value) {
	if v.oneOf("basic", "digest") == "digest" {
		v.fail(model.Unsupported, "digest authentication is not supported; use basic, or auth-url")
	}
	v.needsLua()
	s.basicAuth.on = true
}

func (r *reading) finishBasicAuth() {
	s, a := r.settings, &r.settings.basicAuth
	hasSecret := a.key != model.Key{}
	if a.on != hasSecret && s.closed == Nothing {
		r.lose(s.at("auth-type", "auth-secret"), model.InvalidValue, Paths, "a password check needs both auth-type and auth-secret; add the other")
	}
	if !a.on || !hasSecret {
		return
	}
	at := s.at("auth-secret")
	users, refusal := r.usersIn(a.key, at)
	if !r.refuse(at, Paths, refusal) {
		config, err := filter.BasicAuth{Realm: a.realm, Users: users, Either: s.addresses.anySuffices && r.authenticatesElsewhere(s)}.Config()
		a.config = r.built(at, Paths, config, err)
	}
}

// usersIn leaves out, and reports, those whose password cannot be checked.
func (r *reading) usersIn(key model.Key, at *report.Field) ([]filter.User, *report.Refusal) {
	written := input.Get[corev1.Secret](r.Feed, r.run, key).Value
	switch {
	case written == nil && r.Options.AssumeRefs:
		return nil, nil
	case written == nil:
		return nil, report.Refuse(model.SecretNotFound, "%s is not found; add it, or correct the name", key)
	}
	data := secret.DataOf(written)
	lines := strings.Split(strings.TrimPrefix(data["auth"], "\ufeff"), "\n")
	if r.settings.basicAuth.keyPerUser {
		lines = nil
		for _, name := range slices.Sorted(maps.Keys(data)) {
			lines = append(lines, name+":"+data[name])
		}
	}
	var users []filter.User
	unusable := 0
	for _, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if user, ok := parseUser(line); ok {
			users = append(users, user)
		} else {
			unusable++
		}
	}
	const remedy = "hash it with htpasswd -m, or use auth-url"
	if len(users) == 0 {
		return nil, report.Refuse(model.Unsupported,
			"%s has no user whose password can be checked, in the key auth or, with auth-map, in a key of its own; %s", key, remedy)
	}
	if unusable > 0 {
		r.problems.Addf(at, model.Unsupported, model.Dropped,
			"%d of the users in %s cannot log in, as each has a hash that cannot be checked here, such as bcrypt; %s", unusable, key, remedy)
	}
	return users, nil
}

// parseUser reads a line of an htpasswd file.
func parseUser(line string) (_ filter.User, ok bool) {
	name, rest, _ := strings.Cut(line, ":")
	hash, _, _ := strings.Cut(rest, ":") // a comment may follow
	user := filter.User{Name: name}
	switch scheme, encoded, _ := strings.Cut(hash, "}"); scheme {
	case "{PLAIN":
		sum := sha1.Sum([]byte(encoded))
		user.Digest = sum[:]
	case "{SHA", "{SSHA":
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(decoded) >= sha1.Size {
			user.Digest, user.Salt = decoded[:sha1.Size], decoded[sha1.Size:]
		}
	default:
		if parts := md5Crypt.FindStringSubmatch(hash); parts != nil {
			user.Magic, user.Salt, user.Digest = parts[1], []byte(parts[2]), decodeMD5Crypt(parts[3])
		}
	}
	return user, user.Digest != nil && check.HeaderValue(name) == nil
}

var md5Crypt = regexp.MustCompile(`^(\$apr1\$|\$1\$)([^$]{0,8})\$([./0-9A-Za-z]{22})$`)

// decodeMD5Crypt undoes crypt's own base64, which is little-endian and shuffles the digest's bytes.
func decodeMD5Crypt(text string) []byte {
	const digits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	order := []int{12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11}
	digest := make([]byte, len(order))
	held, bits := 0, 0
	for i := range len(text) {
		held, bits = held|strings.IndexByte(digits, text[i])<<bits, bits+6
		if bits >= 8 {
			digest[order[0]], order = byte(held), order[1:]
			held, bits = held>>8, bits-8
		}
	}
	return digest
}

func (r *rule) hasBasicAuth() bool {
	return r.settings.basicAuth.on && !r.path.startsWithAny(r.config.notAuthenticated)
}

func (r *rule) applyBasicAuth() {
	if r.hasBasicAuth() {
		r.use(r.settings.basicAuth.config)
	}
}
