package ingress

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func balancingFamily() Family {
	cookie := func(read func(*route.Cookie, *value)) func(*settings, *value) {
		return func(s *settings, v *value) {
			read(&s.balancing.cookie, v)
			v.check(s.balancing.cookie.Validate())
		}
	}
	attribute := func(name string, read func(*value) string) func(*settings, *value) {
		return cookie(func(c *route.Cookie, v *value) {
			c.Attributes = append(slices.Clip(c.Attributes), route.Header{Name: name, Value: read(v)})
		})
	}
	maxAge := cookie(func(c *route.Cookie, v *value) { c.TTL = new(v.seconds()) })
	expires := cookie(func(c *route.Cookie, v *value) {
		if seconds := v.seconds(); !v.settings.has("session-cookie-max-age") {
			c.TTL = &seconds
		}
	})
	return Family{Title: "Balancing and affinity", Annotations: []Annotation{
		{
			Name:   "load-balance",
			Of:     Both,
			Grade:  Partly,
			Key:    "load-balance",
			read:   readAlgorithm,
			Effect: "`round_robin`, `least_conn` or `random`. For `ewma` the endpoint with fewer requests in flight is taken",
		},
		{
			Name:   "upstream-hash-by",
			Of:     Both,
			Grade:  Partly,
			Key:    "upstream-hash-by",
			read:   readHashKeys,
			Effect: "Hashes `$request_uri`, `$host`, `$remote_addr`, `$http_NAME`, `$arg_NAME` and `$cookie_NAME` onto the endpoints, in another way than nginx",
		},
		{
			Name:   "affinity",
			Of:     Both,
			read:   func(s *settings, v *value) { s.balancing.byCookie = v.oneOf("cookie") == "cookie" },
			Effect: "`cookie` keeps a client on one endpoint. In Higress's dialect a cookie's name or path does that too",
		},
		{
			Name: "affinity-mode",
			Of:   Both,
			read: func(s *settings, v *value) {
				s.balancing.persistent = v.oneOf("balanced", "persistent") == "persistent" && v.isNginx()
			},
			Effect: "With `persistent`, in the nginx dialect, nobody moves when endpoints are added. The cookie then shows the endpoint's address",
		},
		{Name: "session-cookie-name", Of: Both, read: cookie(func(c *route.Cookie, v *value) { c.Name = v.text }), Effect: "Its name; by default `INGRESSCOOKIE`"},
		{
			Name:   "session-cookie-path",
			Of:     Both,
			read:   cookie(func(c *route.Cookie, v *value) { c.Path = v.text }),
			Effect: "Its path; by default the rule's, or `/` for a regular expression and in Higress's dialect",
		},
		{Name: "session-cookie-max-age", Of: Both, read: maxAge, Effect: "Its seconds; by default it lasts for the browser's session"},
		{Name: "session-cookie-expires", Of: Both, read: expires, Effect: "The same, where there is no `session-cookie-max-age`"},
		{Name: "session-cookie-domain", read: attribute("Domain", func(v *value) string { return v.text }), Effect: "Its Domain"},
		{Name: "session-cookie-samesite", read: attribute("SameSite", func(v *value) string { return v.oneOf("None", "Lax", "Strict") }), Effect: "Its SameSite"},
		{Name: "session-cookie-secure", read: func(s *settings, v *value) { s.balancing.secure = v.flag() }, Effect: "It is Secure over plain HTTP too"},
		{
			Name:   "session-cookie-change-on-failure",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.balancing.movesOnFailure = v.flag() },
			Effect: "A retry goes to another endpoint. The cookie stays, so the client moves for good only once its endpoint is gone",
		},
		{Name: "session-cookie-conditional-samesite-none", Grade: Ignored, Effect: "every browser gets the same attributes; remove it"},
		{Name: "upstream-hash-by-subset", Grade: Ignored, Effect: "a hash picks one endpoint, not a group; remove it"},
		{Name: "upstream-hash-by-subset-size", Grade: Ignored, Effect: "a hash picks one endpoint, not a group; remove it"},
	}}
}

type balancing struct {
	// own says that the Ingress has any of these annotations.
	own       bool
	algorithm *cluster.Algorithm
	keys      []route.HashKey

	byCookie, persistent, secure, movesOnFailure bool
	cookie                                       route.Cookie
}

const defaultCookie = "INGRESSCOOKIE"

func readAlgorithm(s *settings, v *value) {
	if v.text == "mcp-sse" {
		v.fail(model.Unsupported, "MCP sessions cannot be pinned; use another algorithm, and one replica")
	}
	switch v.oneOf("round_robin", "least_conn", "ewma", "random") {
	case "round_robin":
		s.balancing.algorithm = new(cluster.RoundRobin)
	case "random":
		s.balancing.algorithm = new(cluster.Random)
	default:
		s.balancing.algorithm = new(cluster.LeastRequest)
	}
}

func readHashKeys(s *settings, v *value) {
	template := v.template()
	for variable, part := range map[string]string{"$http_": "header ", "$arg_": "param "} {
		if name, ok := strings.CutPrefix(v.text, variable); ok && !v.isNginx() && strings.Contains(name, "-") { // Higress takes all the rest for the name
			template, v.refusal = filter.Template{"", part + name, ""}, nil
		}
	}
	s.balancing.keys = nil
	for i := 1; i < len(template); i += 2 { // text is the same for every request
		var key route.HashKey
		switch kind, name, _ := strings.Cut(template[i], " "); kind {
		case "header":
			key.Header = name
		case "host":
			key.Header = ":authority"
		case "param":
			key.QueryParam = name
		case "cookie":
			key.Cookie = &route.Cookie{Name: name}
		case "client":
			key.ClientAddress = true
		default:
			v.fail(model.Unsupported, "Envoy can hash only $request_uri, $host, $remote_addr, a header, a query parameter and a cookie; use those")
		}
		v.check(key.Validate())
		s.balancing.keys = append(s.balancing.keys, key)
	}
	v.require(len(template) > 1, "must hold a variable, such as $request_uri")
}

func (r *reading) finishBalancing() {
	s, b := r.settings, &r.settings.balancing
	b.byCookie = b.byCookie || !r.isNginx() && s.has("session-cookie-name", "session-cookie-path")
	b.own = b.byCookie || s.has("load-balance", "upstream-hash-by")
	if b.byCookie || len(b.keys) > 0 { // Envoy makes a cookie only for a cluster that hashes
		b.algorithm = new(cluster.RingHash)
	}
}

func (r *rule) applyAffinity(spec *route.Spec, b *balancing) {
	if !b.byCookie {
		spec.Hash = b.keys
		return
	}
	cookie := r.cookieOf(b)
	if spec.Retry != nil && !b.movesOnFailure {
		spec.Retry = new(*spec.Retry)
		spec.Retry.OtherEndpoints = false
	}
	if !b.persistent {
		spec.Hash = []route.HashKey{{Cookie: &cookie}}
		return
	}
	config, err := filter.Session(cookie)
	r.skip("affinity-mode", invalid(err))
	if err == nil {
		spec.Filters.Configs = append(spec.Filters.Configs, config)
	}
}

func (r *rule) cookieOf(b *balancing) route.Cookie {
	cookie := b.cookie
	cookie.TTL = cmp.Or(cookie.TTL, new(time.Duration(0)))
	if cookie.Path == "" && r.isNginx() && isLiteral(strings.ReplaceAll(r.path.text, ".", "")) && !strings.Contains(r.path.text, ";") {
		cookie.Path = r.path.text
	}
	cookie.Path = cmp.Or(cookie.Path, "/")
	if b.secure || r.port.tls && r.isNginx() {
		cookie.Attributes = append(slices.Clip(cookie.Attributes), route.Header{Name: "Secure"})
	}
	return cookie
}
