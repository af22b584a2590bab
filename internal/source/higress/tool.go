package higress

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

type tool struct {
	Name            string     `json:"name"`
	Description     string     `json:"description"`
	Args            []argument `json:"args"`
	RequestTemplate struct {
		URL     string `json:"url"`
		Method  string `json:"method"`
		Headers []struct {
			Key   string `json:"key"`
			Value string `json:"value"`
		} `json:"headers"`
		Body           string `json:"body"`
		ArgsToJSONBody bool   `json:"argsToJsonBody"`
		ArgsToURLParam bool   `json:"argsToUrlParam"`
		ArgsToFormBody bool   `json:"argsToFormBody"`
	} `json:"requestTemplate"`
	ResponseTemplate struct {
		Body        string `json:"body"`
		PrependBody string `json:"prependBody"`
		AppendBody  string `json:"appendBody"`
	} `json:"responseTemplate"`
}

type argument struct {
	property
	Name     string `json:"name"`
	Required bool   `json:"required"`
	Position string `json:"position"`
}

// A property is an argument in JSON Schema.
type property struct {
	Type        string          `json:"type"`
	Description string          `json:"description,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Enum        json.RawMessage `json:"enum,omitempty"`
	Items       json.RawMessage `json:"items,omitempty"`
	Properties  json.RawMessage `json:"properties,omitempty"`
}

// A call is a tool, with what it must have in common with the others of its server.
type call struct {
	filter.Tool
	authority string
	headers   []route.Header
	// inQuery says that some argument belongs there.
	inQuery bool
}

var (
	configTemplate   = regexp.MustCompile(`\{\{\s*\.config\.(\w+)\s*\}\}`)
	argumentTemplate = regexp.MustCompile(`\{\{\s*\.args\.([\w-]+)\s*\}\}`)
	pathArgument     = regexp.MustCompile(`\{[\w-]+\}`)
	// argumentName has no dot, by which Envoy would look inside another argument.
	argumentName = regexp.MustCompile(`^[\w-]+$`)
)

func unsupported(format string, args ...any) *report.Refusal {
	return report.Refuse(model.Unsupported, format, args...)
}

// lower never quotes a URL or a header, as they may hold keys.
func (t *tool) lower(config map[string]json.RawMessage) (call, *report.Refusal) {
	request := &t.RequestTemplate
	c := call{Tool: filter.Tool{Name: t.Name, Description: t.Description, Method: strings.ToUpper(cmp.Or(request.Method, "GET")), HasBody: request.ArgsToJSONBody}}
	switch {
	case check.Name(t.Name) != nil:
		return c, report.Refuse(model.InvalidValue, "it needs a name of printable text")
	case !slices.Contains([]string{"GET", "PUT", "POST", "DELETE", "PATCH"}, c.Method):
		return c, report.Refuse(model.InvalidValue, "its method must be GET, PUT, POST, DELETE or PATCH")
	case request.Body != "" || request.ArgsToFormBody:
		return c, unsupported("Envoy sends no form or template as a body; use argsToJsonBody")
	case t.ResponseTemplate.Body != "": // it may be there to hide fields
		return c, unsupported("Envoy gives clients the backend's whole answer; remove responseTemplate.body")
	}
	if refusal := cmp.Or(c.readURL(withConfig(request.URL, config)), c.readArguments(t)); refusal != nil {
		return c, refusal
	}
	for _, header := range request.Headers {
		if refusal := c.readHeader(strings.ToLower(header.Key), withConfig(header.Value, config)); refusal != nil {
			return c, refusal
		}
	}
	slices.SortStableFunc(c.headers, func(a, b route.Header) int { return cmp.Compare(a.Name, b.Name) })
	if c.HasBody && c.inQuery {
		return c, unsupported("Envoy puts arguments in the query or in a body, but not in both; move them to one")
	}
	return c, nil
}

// withConfig leaves a template that names no string or number.
func withConfig(text string, config map[string]json.RawMessage) string {
	return configTemplate.ReplaceAllStringFunc(text, func(template string) string {
		value := config[configTemplate.FindStringSubmatch(template)[1]]
		var filled string
		if json.Unmarshal(value, &filled) == nil {
			return filled
		}
		var number json.Number
		if json.Unmarshal(value, &number) == nil {
			return number.String()
		}
		return template
	})
}

func (c *call) readURL(text string) *report.Refusal {
	if scheme, rest, isWhole := strings.Cut(text, "://"); isWhole && (scheme == "http" || scheme == "https") {
		end := strings.IndexAny(rest+"/", "/?")
		if c.authority, text = rest[:end], "/"+strings.TrimPrefix(rest[end:], "/"); check.Authority(c.authority) != nil {
			return report.Refuse(model.InvalidValue, "the host of its URL must be a name or an IP address")
		}
	}
	path, query, _ := strings.Cut(argumentTemplate.ReplaceAllString(text, "{$1}"), "?")
	if sample := pathArgument.ReplaceAllString(path, "a"); check.URLPath(sample) != nil || strings.ContainsAny(sample, "{}") {
		return unsupported("its URL needs a path, with no template but {{.args.NAME}} and {{.config.NAME}}")
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		if name, value, _ := strings.Cut(pair, "="); value != "{"+name+"}" {
			return unsupported("Envoy's query has only arguments, each under its own name; send fixed values as headers")
		}
		c.inQuery = true
	}
	c.Path = path
	return nil
}

func (c *call) readArguments(t *tool) *report.Refusal {
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, a := range t.Args {
		if !argumentName.MatchString(a.Name) {
			return report.Refuse(model.InvalidValue, "%.80q is not an argument's name; use letters, digits, '-' and '_'", a.Name)
		}
		switch a.Position {
		case "header", "cookie":
			c.Bindings = append(c.Bindings, filter.ToolBinding{Argument: a.Name, Name: a.Name, IsCookie: a.Position == "cookie"})
		case "body":
			c.HasBody = true
		case "query":
			c.inQuery = true
		case "", "path":
			c.inQuery = c.inQuery || t.RequestTemplate.ArgsToURLParam && !strings.Contains(c.Path, "{"+a.Name+"}")
		default:
			return report.Refuse(model.InvalidValue, "the position of %s must be path, query, header, cookie or body", a.Name)
		}
		a.Type = cmp.Or(a.Type, "string")
		if schema.Properties[a.Name] = a.property; a.Required {
			schema.Required = append(schema.Required, a.Name)
		}
	}
	encoded, _ := json.Marshal(schema) // of JSON that has just been parsed
	c.Schema = string(encoded)
	return nil
}

func (c *call) readHeader(name, value string) *report.Refusal {
	switch bound := argumentTemplate.FindStringSubmatch(value); {
	case name == "content-type" || name == "accept": // the bridge speaks only JSON
	case check.EditableHeader(name) != nil:
		return report.Refuse(model.InvalidValue, "%.80q is not a header that can be set", name)
	case bound != nil && bound[0] == value:
		c.Bindings = append(c.Bindings, filter.ToolBinding{Argument: bound[1], Name: name})
	case strings.Contains(value, "{{"):
		return unsupported("the header %s must be one {{.args.NAME}}, or text with only {{.config.NAME}}", name)
	default:
		c.headers = append(c.headers, route.Header{Name: name, Value: value})
	}
	return nil
}
