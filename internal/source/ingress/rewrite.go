package ingress

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/route"
)

func rewriteFamily() Family {
	swap := func(field func(*settings) *[2]filter.Template) func(*settings, *value) {
		return func(s *settings, v *value) { *field(s) = readSwap(v) }
	}
	return Family{Title: "Rewrites", Annotations: []Annotation{
		{
			Name:  "rewrite-target",
			Of:    Both,
			Grade: Partly,
			read:  readRewriteTarget,
			Effect: "In the nginx dialect it replaces the whole path, with `$1` for the path's groups, and implies `use-regex`; a URL redirects. " +
				"In Higress's it replaces the matched prefix, unless it or the path is a regular expression. " +
				"It takes no other variables, and a query in it does not merge with the request's",
		},
		{
			Name:   "rewrite-path",
			Of:     Higress,
			read:   func(s *settings, v *value) { s.rewrite.path = v.checked(check.URLPath) },
			Effect: "Replaces the exact path or the matched prefix. It wins over `rewrite-target`",
		},
		{
			Name:   "upstream-vhost",
			Of:     Both,
			read:   func(s *settings, v *value) { s.rewrite.hostname = v.template() },
			Effect: "The Host that the backend gets. It may hold `$service_name`, `$namespace` and `$service_port`",
		},
		{
			Name:   "x-forwarded-prefix",
			read:   func(s *settings, v *value) { s.rewrite.prefix = v.template() },
			Effect: "Sent as X-Forwarded-Prefix where the path is rewritten",
		},
		{
			Name:   "proxy-redirect-from",
			Grade:  Partly,
			Key:    "proxy-redirect-from",
			read:   func(s *settings, v *value) { s.rewrite.location[0] = readSwapped(v, v.text) },
			Effect: "The start of a backend's Location or Refresh to replace, by Lua. It cannot be a regular expression",
		},
		{
			Name:   "proxy-redirect-to",
			Grade:  Partly,
			Key:    "proxy-redirect-to",
			read:   func(s *settings, v *value) { s.rewrite.location[1] = readSwapped(v, v.text) },
			Effect: "What replaces it. Of variables it may hold `$scheme` and, on a rule with an exact host, `$host`",
		},
		{
			Name:   "proxy-cookie-domain",
			Grade:  Partly,
			Key:    "proxy-cookie-domain",
			read:   swap(func(s *settings) *[2]filter.Template { return &s.rewrite.cookieDomain }),
			Effect: "`FROM TO` for the domain of a backend's cookies, by Lua, with the same limits",
		},
		{
			Name:   "proxy-cookie-path",
			Grade:  Partly,
			Key:    "proxy-cookie-path",
			read:   swap(func(s *settings) *[2]filter.Template { return &s.rewrite.cookiePath }),
			Effect: "The same for the start of their path",
		},
	}}
}

type rewrite struct {
	// target is a path or a URL, with "$1" for groups.
	target, path     string
	hostname, prefix filter.Template
	// Each of these is what to replace in a response, and by what.
	location, cookieDomain, cookiePath [2]filter.Template
}

// group finds one as either controller writes it.
var group = regexp.MustCompile(`\$([1-9])|\$\{([1-9])\}|\\([1-9])`)

func readRewriteTarget(s *settings, v *value) {
	v.text = strings.TrimSuffix(v.text, "$is_args$args") // the query is kept anyway
	s.rewrite.target = v.text
	sample := group.ReplaceAllString(v.text, "/")
	v.require(!strings.ContainsAny(sample, `$\`), "may hold no variable but $1 to $9")
	if target, isURL := cutScheme(sample); isURL && v.isNginx() {
		hostname, rest, _ := strings.Cut(target, "/")
		v.check(cmp.Or(check.Authority(hostname), check.Target("/"+rest)))
		return
	}
	v.check(check.Target(sample))
	if v.refusal == nil && strings.Contains(sample, "?") {
		v.differs("a request's own query follows this one after a second ?, where nginx joined them; have the backend read the path instead")
	}
}

// cutScheme returns a URL without its "http://" or "https://".
func cutScheme(text string) (rest string, isURL bool) {
	scheme, rest, found := strings.Cut(text, "://")
	return rest, found && (scheme == "http" || scheme == "https")
}

func readSwap(v *value) [2]filter.Template {
	words := strings.Fields(v.text)
	if len(words) != 2 {
		v.require(v.text == "off", `must be "FROM TO", or "off"`)
		return [2]filter.Template{}
	}
	return [2]filter.Template{readSwapped(v, words[0]), readSwapped(v, words[1])}
}

func readSwapped(v *value, text string) filter.Template {
	if text == "off" || text == "default" { // ingress-nginx's default names a host that no backend knows
		return nil
	}
	v.needsLua()
	v.require(!strings.HasPrefix(text, "~"), "cannot be a regular expression; write the text to replace")
	template, err := parseTemplate(text)
	v.check(err)
	return template
}

func (r *rule) applyRewrite() {
	w := &r.settings.rewrite
	change := r.pathChange()
	if change != nil {
		r.spec.Filters.Rewrite = &route.Rewrite{Path: change}
	}
	if change != nil && w.prefix != nil {
		header, err := headerOf("x-forwarded-prefix", filled(w.prefix, r.known))
		r.skip("x-forwarded-prefix", invalid(err))
		if err == nil {
			r.edit(&route.HeaderEdits{Set: []route.Header{header}}, nil)
		}
	}
	if hostname := r.upstreamHost(); hostname != "" {
		r.spec.Filters.Rewrite = &route.Rewrite{Path: change, Hostname: hostname}
	}
	if w.location[0] != nil || w.cookieDomain[0] != nil || w.cookiePath[0] != nil {
		r.rewriteResponses()
	}
}

// upstreamHost returns "" to keep the request's.
func (r *rule) upstreamHost() string {
	template := r.settings.rewrite.hostname
	if template == nil || slices.Equal(template, filter.Template{"", "header :authority", ""}) {
		return ""
	}
	hostname, err := r.literal(template)
	if err = cmp.Or(err, check.Authority(hostname)); err != nil {
		r.skip("upstream-vhost", invalid(err))
		return ""
	}
	return hostname
}

func (r *rule) pathChange() *route.PathChange {
	w, p := &r.settings.rewrite, r.path
	switch {
	case p.kind == defaultPath || w.path == "" && (w.target == "" || w.target == p.text && r.isNginx()):
		return nil
	case !r.isNginx() && (w.path != "" || p.kind != regexPath):
		return &route.PathChange{PrefixOnly: p.kind == prefixPath, Value: cmp.Or(w.path, w.target)}
	}
	return r.substitute(w.target)
}

// substitute returns the change that replaces the whole path by a target with the path's groups.
func (r *rule) substitute(target string) *route.PathChange {
	if !group.MatchString(target) && !strings.ContainsAny(target, "?#") {
		return &route.PathChange{Value: target}
	}
	pattern := "^(?:" + r.patternOf(r.path) + ")$"
	groups := check.Groups(pattern)
	return &route.PathChange{Pattern: pattern, Value: group.ReplaceAllStringFunc(target, func(written string) string {
		if digit := strings.Trim(written, `${}\`); int(digit[0]-'0') <= groups {
			return `\` + digit
		}
		return "" // as in nginx
	})}
}

// redirectByRewrite does what nginx does with a target that is a URL.
func (r *rule) redirectByRewrite() bool {
	target := r.settings.rewrite.target
	rest, isURL := cutScheme(target)
	if !isURL || r.path.kind == defaultPath {
		return false
	}
	end := strings.IndexAny(rest+"/", `/$\`)
	redirect := redirectTo(target[:len(target)-len(rest)-len("://")], rest[:end], http.StatusFound)
	redirect.Path = r.substitute(cmp.Or(rest[end:], "/"))
	r.spec.Filters = route.Filters{Redirect: redirect, Configs: r.config.unguarded}
	return true
}

func (r *rule) rewriteResponses() {
	w := &r.settings.rewrite
	swapOf := func(name string, templates [2]filter.Template) filter.Swap {
		from, fromErr := r.literal(templates[0])
		to, toErr := r.literal(templates[1])
		if err := cmp.Or(fromErr, toErr); err != nil || templates[1] == nil {
			r.skip(name, invalid(err))
			return filter.Swap{}
		}
		return filter.Swap{From: from, To: to}
	}
	config, err := filter.ResponseRewrites{
		Location:     swapOf("proxy-redirect-from", w.location),
		CookieDomain: swapOf("proxy-cookie-domain", w.cookieDomain),
		CookiePath:   swapOf("proxy-cookie-path", w.cookiePath),
	}.Config()
	r.skip("proxy-redirect-from", invalid(err))
	r.use(config)
}
