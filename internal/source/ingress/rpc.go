package ingress

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A mapping is the sound methods of an Http2Rpc.
type mapping struct {
	methods []rpcMethod
	// broken says that none can be called.
	broken bool
}

type rpcMethod struct {
	index      int
	conditions []route.ValueMatch
	path       string
	call       route.FilterConfig
}

func readRPC(s *settings, v *value) {
	v.needsLua()
	key := v.named(kind.HTTP2RPC, v.Options.Ingress.HigressNamespace()+"/"+v.checked(check.Hostname))
	switch s.rpc = v.mappings.Get(v.run, key); {
	case s.rpc == nil:
		v.fail(model.MappingNotFound, "%s is not found; add it, or correct the name", key)
	case s.rpc.broken:
		v.fail(model.InvalidValue, "%s cannot be used; mend that", key)
	}
}

func (s *Source) readMapping(run *memo.Run, object input.Object[api.HTTP2RPC]) *mapping {
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	m := &mapping{broken: true}
	switch home, at := s.Options.Ingress.HigressNamespace(), report.At("spec.dubbo"); {
	case object.Key.Namespace != home:
		problems.Addf(report.At("metadata.namespace"), model.NotAttached, model.Ignored,
			"it counts only in the namespace of Higress's ConfigMap; move it to %s", home)
	case object.Value.Spec.Dubbo == nil:
		problems.Addf(at, model.Unsupported, model.AnswersError, "only Dubbo's services can be mapped; add it")
	case !problems.TakeLost(at, model.AnswersError, "service", "version", "group"):
		m = readDubbo(object.Value.Spec.Dubbo, at, &problems)
	}
	problems.TakeUnread(nil, model.Ignored)
	s.Table.ReportToAll(run, problems.Problems)
	return m
}

var javaName = regexp.MustCompile(`^[\w$]+(?:\.[\w$]+)*$`)

func readDubbo(written *api.DubboService, at *report.Field, problems *report.Report) *mapping {
	var faults check.Faults
	faults.Require(javaName.MatchString(written.Service), "service", "must be the name of a Java interface")
	faults.Add("version", cmp.Or(check.Name(written.Version), check.HeaderValue(written.Version)))
	faults.Add("group", check.HeaderValue(written.Group))
	faults.Require(len(written.Methods) > 0, "methods", "must list some")
	m := &mapping{broken: problems.Invalid(at, model.AnswersError, faults.Err())}
	for i := range written.Methods {
		if at := at.Child("methods").Item(i); !m.broken && !problems.TakeUnread(at, model.Dropped) {
			if method, err := readMethod(written, i); !problems.Invalid(at, model.Dropped, err) {
				m.methods = append(m.methods, method)
			}
		}
	}
	return m
}

func readMethod(of *api.DubboService, index int) (rpcMethod, error) {
	written := &of.Methods[index]
	var faults check.Faults
	faults.Require(javaName.MatchString(written.ServiceMethod), "serviceMethod", "must be the name of a Java method")
	faults.Require(len(written.HTTPMethods) > 0, "httpMethods", "must list some")
	verbs := make([]string, len(written.HTTPMethods))
	for i, verb := range written.HTTPMethods {
		verbs[i] = strings.ToUpper(verb)
		isMapped := slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, verbs[i])
		faults.Require(isMapped, check.Item("httpMethods", i), "must be GET, POST, PUT, PATCH or DELETE")
	}
	pattern, segments, err := readHTTPPath(written.HTTPPath)
	faults.Add("httpPath", err)

	call := filter.TripleCall{Path: "/" + of.Service + "/" + written.ServiceMethod, Version: of.Version, Group: of.Group}
	for name := range strings.FieldsFuncSeq(strings.ToLower(written.HeadersAttach), func(r rune) bool { return r == ',' || r == ' ' }) {
		faults.Add("headersAttach", check.Token(name))
		call.Attached = append(call.Attached, name)
	}
	if written.ParamFromEntireBody != nil {
		call.Arguments = []filter.TripleArgument{{Source: "whole body"}}
	} else {
		for i, param := range written.Params {
			argument, err := readParam(param, segments)
			faults.AddItem("params", i, err)
			call.Arguments = append(call.Arguments, argument)
		}
	}
	if err := faults.Err(); err != nil {
		return rpcMethod{}, err
	}
	conditions := []route.ValueMatch{
		{Name: ":method", Type: route.ValueRegex, Value: strings.Join(verbs, "|")},
		{Name: ":path", Type: route.ValueRegex, Value: pattern},
	}
	config, err := call.Config()
	return rpcMethod{index, conditions, call.Path, config}, err
}

var pathParam = regexp.MustCompile(`^\{[\w.-]+\}$`)

// readHTTPPath returns the expression for the path with any query, and its segments.
func readHTTPPath(written string) (pattern string, segments []string, err error) {
	segments = strings.Split(written, "/")
	parts, sample := make([]string, len(segments)), slices.Clone(segments)
	for i, segment := range segments {
		if parts[i] = regexp.QuoteMeta(segment); pathParam.MatchString(segment) {
			parts[i], sample[i] = `[^/?]+`, "a"
		}
	}
	if text := strings.Join(sample, "/"); check.URLPath(text) != nil || strings.ContainsAny(text, "{}*") {
		return "", nil, check.Faults{{Message: "must be a path, in which a whole segment may be {NAME}"}}
	}
	pattern = strings.Join(parts, "/") + `(?:\?.*)?`
	_, err = check.Regex(pattern)
	return pattern, segments, err
}

var forms = map[string]string{
	"string": "string", "char": "string", "character": "string", "boolean": "boolean",
	"byte": "integer", "short": "integer", "int": "integer", "integer": "integer", "long": "integer", "float": "number", "double": "number",
}

func readParam(written api.DubboParam, segments []string) (filter.TripleArgument, error) {
	form := cmp.Or(forms[strings.ToLower(strings.TrimPrefix(written.ParamType, "java.lang."))], "any")
	argument := filter.TripleArgument{Source: strings.ToLower(written.ParamSource), Key: written.ParamKey, Form: form}
	var faults check.Faults
	faults.Require(written.ParamType != "", "paramType", "must be a Java type")
	switch argument.Source {
	case "query", "body":
		faults.Add("paramKey", check.Name(argument.Key))
	case "header":
		faults.Add("paramKey", check.Token(argument.Key))
	case "path":
		at := slices.Index(segments, "{"+argument.Key+"}")
		faults.Require(at > 0, "paramKey", "must be one of the {NAME} segments of httpPath")
		argument.Key = strconv.Itoa(at)
	default:
		faults.Require(false, "paramSource", "must be QUERY, HEADER, PATH or BODY")
	}
	return argument, faults.Err()
}

// addCalls gives each method a route that can reach it alone, even if its script fails, and answers the rest.
func (r *rule) addCalls(rank uint64) {
	for _, method := range r.settings.rpc.methods {
		one := r.narrowed("/rpc/"+strconv.Itoa(method.index), method.conditions...)
		one.sendTo(method.path)
		one.spec.Filters.Configs = append(slices.Clip(r.spec.Filters.Configs), method.call)
		one.addWithCanaries(rank)
	}
	if r.settings.cors.on { // Envoy answers a preflight request only on a route that forwards
		preflight := r.narrowed("/rpc/preflight",
			route.ValueMatch{Name: ":method", Value: http.MethodOptions},
			route.ValueMatch{Name: "origin", Type: route.ValuePresent},
			route.ValueMatch{Name: "access-control-request-method", Type: route.ValuePresent})
		preflight.sendTo("/") // one that is passed on must name no method
		r.add(r.place, rank, preflight.spec)
	}
	r.spec = answer(r.spec.Name, r.spec.Match, http.StatusNotFound)
	r.applyToAnyAnswer()
	r.add(r.place, rank, r.spec)
}

func (r *rule) sendTo(path string) {
	hostname := ptr.Deref(r.spec.Filters.Rewrite, route.Rewrite{}).Hostname
	r.spec.Filters.Rewrite = &route.Rewrite{Hostname: hostname, Path: &route.PathChange{Value: path}}
}
