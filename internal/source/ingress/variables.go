package ingress

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/route"
)

var variable = regexp.MustCompile(`\$(?:\{(\w+)\}|(\w*))`)

// Besides the parts of a request that a [filter.Template] has, these are known for each rule.
const (
	ownNamespace   = "namespace"
	ownName        = "ingress_name"
	ownService     = "service_name"
	ownServicePort = "service_port"
)

// partOf returns the name of the part that one of nginx's variables stands for, or "".
func partOf(name string) string {
	switch name {
	case ownNamespace, ownName, ownService, ownServicePort:
		return name
	case "host", "server_name":
		return "host"
	case "http_host", "best_http_host":
		return "header :authority"
	case "request_uri":
		return "header :path"
	case "request_method":
		return "header :method"
	case "scheme", "pass_access_scheme":
		return "header x-forwarded-proto"
	case "req_id", "request_id":
		return "header x-request-id"
	case "remote_addr", "binary_remote_addr":
		return "client"
	case "uri":
		return "path"
	case "args", "query_string":
		return "query"
	case "is_args":
		return "query mark"
	case "escaped_request_uri":
		return "escaped target"
	}
	switch kind, rest, _ := strings.Cut(name, "_"); {
	case rest == "":
	case kind == "http":
		return "header " + strings.ToLower(strings.ReplaceAll(rest, "_", "-"))
	case kind == "arg":
		return "param " + rest
	case kind == "cookie":
		return "cookie " + rest
	}
	return ""
}

// parseTemplate splits text at nginx's variables.
func parseTemplate(text string) (filter.Template, error) {
	if err := check.AddedHeaderValue(text); err != nil {
		return filter.Template{""}, err
	}
	var template filter.Template
	done := 0
	for _, at := range variable.FindAllStringIndex(text, -1) {
		name := strings.Trim(text[at[0]:at[1]], "${}")
		if partOf(name) == "" {
			return filter.Template{""}, fmt.Errorf("nginx's variable $%.40s is not known here; write it out", name)
		}
		template, done = append(template, text[done:at[0]], partOf(name)), at[1]
	}
	return append(template, text[done:]), nil
}

func (v *value) template() filter.Template {
	template, err := parseTemplate(v.text)
	v.check(err)
	return template
}

// filled returns a template with the parts that known gives a text written out.
func filled(template filter.Template, known func(part string) string) filter.Template {
	if len(template) <= 1 {
		return template
	}
	result := filter.Template{template[0]}
	for i := 1; i < len(template); i += 2 {
		if text := known(template[i]); text != "" {
			result[len(result)-1] += text + template[i+1]
		} else {
			result = append(result, template[i], template[i+1])
		}
	}
	return result
}

// known returns the text of a part that is the same for all of a rule's requests, or "".
func (r *rule) known(part string) string {
	switch part {
	case ownNamespace:
		return r.object.Key.Namespace
	case ownName:
		return r.object.Key.Name
	case ownService:
		return r.path.backend.Name
	case ownServicePort:
		return cmp.Or(r.path.backend.PortName, strconv.Itoa(int(r.path.backend.Port)))
	case "host":
		if !strings.HasPrefix(r.hostname, "*") {
			return r.hostname
		}
	}
	return ""
}

// literal returns the text of a template for a rule, where Envoy takes no variables.
func (r *rule) literal(template filter.Template) (string, error) {
	template = filled(template, func(part string) string {
		switch {
		case part == "header :authority":
			return r.known("host")
		case part == "header x-forwarded-proto" && r.port.tls:
			return "https"
		case part == "header x-forwarded-proto":
			return "http"
		}
		return r.known(part)
	})
	if len(template) > 1 {
		return "", errors.New("it has a variable that differs from request to request, which Envoy cannot fill in here; write it out")
	}
	return strings.Join(template, ""), nil
}

// headerOf returns a header in which a template's text stays text, and Envoy fills in its parts.
func headerOf(name string, template filter.Template) (route.Header, error) {
	header := route.Header{Name: name, Value: template[0]}
	if len(template) > 1 {
		header = route.Header{Name: name, Format: true}
	}
	for i := 0; header.Format && i < len(template); i++ {
		switch requested, isHeader := strings.CutPrefix(template[i], "header "); {
		case i%2 == 0:
			header.Value += strings.ReplaceAll(template[i], "%", "%%")
		case isHeader:
			header.Value += "%REQ(" + requested + ")%"
		case template[i] == "host":
			header.Value += "%REQ(:authority)%"
		case template[i] == "client":
			header.Value += clientAddressFormat
		default:
			return header, errors.New("of nginx's variables, only the host, the scheme, $request_uri, $remote_addr and headers can be filled in here")
		}
	}
	return header, check.Unnamed(route.HeaderEdits{Set: []route.Header{header}}.Validate())
}

const clientAddressFormat = "%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%"
