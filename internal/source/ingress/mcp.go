package ingress

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const (
	noSSEForTools = "clients reach REST tools by streamable HTTP, and not by SSE"
	noSSERewrite  = "Envoy cannot edit the URL that an SSE server announces; have the server announce the public one, and remove this"
)

func mcpFamily() Family {
	return Family{Title: "MCP servers", Annotations: []Annotation{
		{
			Name:   "mcp-server",
			Of:     HigressEitherPrefix,
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.mcp.on = v.flag() },
			Effect: "Some of its requests are for an MCP server, and have no timeout. See [RPC and MCP](rpc.md)",
		},
		{
			Name:   "mcp-server-match-rule-domains",
			Of:     HigressEitherPrefix,
			read:   func(s *settings, v *value) { s.mcp.Domain = strings.Join(v.listOf(anyHost), ",") },
			Effect: "On which of its hosts; by default `*`",
		},
		{
			Name:   "mcp-server-match-rule-type",
			Of:     HigressEitherPrefix,
			read:   func(s *settings, v *value) { s.mcp.Type = v.oneOf("exact", "prefix", "suffix", "contains", "regex") },
			Effect: "How the path is compared: `exact`, `prefix`, `suffix`, `contains` or `regex`",
		},
		{
			Name:   "mcp-server-match-rule-value",
			Of:     HigressEitherPrefix,
			read:   func(s *settings, v *value) { s.mcp.Path = v.checked(check.HeaderValue) },
			Effect: "With what",
		},
		{
			Name:   "mcp-server-upstream-type",
			Of:     HigressEitherPrefix,
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.mcp.Upstream = v.oneOf("rest", "sse", "streamable") },
			Effect: "`streamable`, `sse`, or by default `rest`, for which " + noSSEForTools,
		},
		{Name: "mcp-server-enable-path-rewrite", Of: HigressEitherPrefix, Grade: Ignored, read: unlessOff(noSSERewrite), Effect: noSSERewrite},
		{Name: "mcp-server-path-rewrite-prefix", Of: HigressEitherPrefix, Grade: Ignored, Effect: noSSERewrite},
		{Name: "mcp-sse-stateful-param-name", Of: HigressEitherPrefix, Grade: Ignored, Effect: "Envoy cannot pin an SSE session; run one replica, and remove this"},
	}}
}

func anyHost(pattern string) error {
	if pattern == hosts.Any {
		return nil
	}
	return check.HostPattern(pattern)
}

// An mcpRule says which requests are for an MCP server.
type mcpRule struct {
	// Domain is a list of patterns.
	Domain   string `json:"match_rule_domain"`
	Type     string `json:"match_rule_type"`
	Path     string `json:"match_rule_path"`
	Upstream string `json:"upstream_type"`

	RewritesPath  bool   `json:"enable_path_rewrite"`
	RewritePrefix string `json:"path_rewrite_prefix"`
}

type mcp struct {
	on bool
	mcpRule
	// streams are the valid rules whose servers stream, with those of the ConfigMap.
	streams []mcpRule
}

// higressMCP is the key mcpServer of Higress's ConfigMap.
type higressMCP struct {
	Enable    bool      `json:"enable"`
	MatchList []mcpRule `json:"match_list"`

	// These need Higress's own proxy. The last two count only with the others.
	Servers         []json.RawMessage `json:"servers"`
	UserLevelServer bool              `json:"enable_user_level_server"`
	RateLimit       json.RawMessage   `json:"rate_limit"`
	Redis           json.RawMessage   `json:"redis"`
	SSEPathSuffix   string            `json:"sse_path_suffix"`
}

func (r *reading) finishMCP() {
	s := r.settings
	if s.mcp.on {
		r.addMCPRule(s.at("mcp-server"), s.mcp.mcpRule)
	} else if at := s.at("mcp-server-match-rule-value", "mcp-server-upstream-type"); at != nil && !s.has("mcp-server") {
		r.lose(at, model.InvalidValue, Nothing, `it counts only with mcp-server: "true"; add that`)
	}
}

func (g *configuring) readMCP(written higressMCP) {
	if !written.Enable {
		return
	}
	at := report.At(higressField + ".mcpServer")
	for i, rule := range written.MatchList {
		g.addMCPRule(at.Child("match_list").Item(i), rule)
	}
	if len(written.Servers) > 0 {
		g.problems.Addf(at.Child("servers"), model.Unsupported, model.Dropped, "Envoy runs no MCP server of its own; run each as a backend")
	}
	if written.UserLevelServer || written.RateLimit != nil {
		g.lose(at, model.Unsupported, Nothing, "there are no servers or limits for single users; remove enable_user_level_server and rate_limit")
	}
}

func (r *reading) addMCPRule(at *report.Field, rule mcpRule) {
	rule.Type, rule.Upstream = strings.ToLower(rule.Type), strings.ToLower(rule.Upstream)
	if rule.RewritesPath {
		r.lose(at.Child("enable_path_rewrite"), model.Unsupported, Nothing, noSSERewrite)
	}
	_, patternErr := check.Regex(rule.pattern())
	if rule.Type == "regex" && patternErr == nil { // alone too, or "a)(b" would pass
		_, patternErr = check.Regex(rule.Path)
	}
	switch {
	case rule.pattern() == "" || rule.Path == "":
		r.lose(at, model.InvalidValue, Nothing, "it needs a match rule with a path, and the type exact, prefix, suffix, contains or regex")
	case patternErr != nil:
		r.lose(at, model.InvalidValue, Nothing, "its match rule's path: %v", patternErr)
	case rule.Upstream == "" || rule.Upstream == "rest":
		r.problems.Addf(at, model.Unsupported, model.Approximated, noSSEForTools+"; if none uses SSE, remove this")
	case rule.Upstream == "sse" || rule.Upstream == "streamable":
		r.settings.mcp.streams = append(slices.Clip(r.settings.mcp.streams), rule)
	default:
		r.lose(at, model.InvalidValue, Nothing, "its upstream type must be rest, sse or streamable")
	}
}

// pattern returns the expression for a path with its query, or "" for an unknown type.
func (m mcpRule) pattern() string {
	const anyQuery = `(?:\?.*)?`
	text := regexp.QuoteMeta(m.Path)
	return map[string]string{
		"exact": text + anyQuery, "prefix": text + `.*`, "suffix": `[^?]*` + text + anyQuery, "contains": `[^?]*` + text + `.*`,
		"regex": `.*(?:` + m.Path + `).*`,
	}[m.Type]
}

// mayMatch spares most paths a route that no request would take.
func (m mcpRule) mayMatch(hostname string, p *path) bool {
	isOnHost := m.Domain == "" || slices.ContainsFunc(strings.Split(strings.ToLower(m.Domain), ","), func(pattern string) bool {
		_, both := hosts.Intersect(strings.TrimSpace(pattern), hostname)
		return both
	})
	text, start := strings.ToLower(p.text), strings.ToLower(m.Path)
	isAnchored := (m.Type == "exact" || m.Type == "prefix") && p.kind != regexPath
	return isOnHost && (!isAnchored || strings.HasPrefix(start, strings.TrimSuffix(text, "/")) || m.Type == "prefix" && strings.HasPrefix(text, start))
}

// addStreams adds copies of the rule, guards and all, for the answers that may stay open and silent for hours.
func (r *rule) addStreams(rank uint64) {
	for i, m := range r.settings.mcp.streams {
		if !m.mayMatch(r.hostname, r.path) {
			continue
		}
		stream := r.narrowed("/mcp/"+strconv.Itoa(i), route.ValueMatch{Name: ":path", Type: route.ValueRegex, Value: m.pattern()})
		stream.spec.Timeout, stream.spec.IdleTimeout = 0, new(time.Duration(0))
		if r.spec.Retry != nil {
			stream.spec.Retry = new(*r.spec.Retry)
			stream.spec.Retry.PerTryTimeout = 0
		}
		stream.addWithCanaries(rank)
	}
}
