package ingress

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func corsFamily() Family {
	return Family{Title: "CORS", Annotations: []Annotation{
		{
			Name:   "enable-cors",
			Of:     Both,
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.cors.on = v.flag() },
			Effect: "Answers preflight requests, with 200 where nginx gave 204, and marks responses. Any other OPTIONS goes to the backend",
		},
		{
			Name:  "cors-allow-origin",
			Of:    Both,
			Grade: Partly,
			read:  readOrigins,
			Effect: "The origins; by default `*`. " +
				"`https://*.example.com` stands for one label, and in Higress's dialect for any depth and scheme. " +
				"The request's own origin is sent back, never `*`. An invalid one is left out",
		},
		{
			Name:   "cors-allow-credentials",
			Of:     Both,
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.cors.noCredentials = !v.flag() },
			Effect: "On by default. In the nginx dialect it is off with the origin `*`, with which browsers refused credentials",
		},
		{Name: "cors-allow-methods", Of: Both, read: func(s *settings, v *value) { s.cors.methods = v.listOf(check.Token) }, Effect: "The methods"},
		{
			Name:   "cors-allow-headers",
			Of:     Both,
			read:   func(s *settings, v *value) { s.cors.headers = v.listOf(check.Token) },
			Effect: "The headers that a request may have",
		},
		{
			Name:   "cors-expose-headers",
			Of:     Both,
			read:   func(s *settings, v *value) { s.cors.exposed = v.listOf(check.Token) },
			Effect: "Those of a response that scripts may read",
		},
		{
			Name:   "cors-max-age",
			Of:     Both,
			read:   func(s *settings, v *value) { s.cors.maxAge = new(v.seconds()) },
			Effect: "The seconds for which a browser may keep the answer",
		},
	}}
}

type cors struct {
	on, noCredentials bool
	// limited says that only origins are allowed.
	limited                   bool
	origins                   []route.ValueMatch
	methods, headers, exposed []string
	maxAge                    *time.Duration
	config                    route.FilterConfig
}

var originForm = regexp.MustCompile(`^([a-z][a-z0-9+.-]*://)?(\*\.)?([\w.-]+(?::\d{1,5})?)$`)

// readOrigins never fails, since the default would allow every origin.
func readOrigins(s *settings, v *value) {
	s.cors.limited, s.cors.origins = true, nil
	for origin := range strings.FieldsFuncSeq(v.text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		switch parts := originForm.FindStringSubmatch(origin); {
		case origin == "*":
			s.cors.limited = false
		case parts == nil || len(origin) > 300 || parts[1] == "" && origin != "null" && v.isNginx():
			v.problems.Addf(v.at, model.InvalidValue, model.Dropped, "%.80q is not an origin such as https://shop.example.com; correct it", origin)
		case parts[2] == "":
			s.cors.origins = append(s.cors.origins, route.ValueMatch{Value: origin})
		case v.isNginx():
			oneLabel := regexp.QuoteMeta(parts[1]) + `[A-Za-z0-9-]+\.` + regexp.QuoteMeta(parts[3])
			s.cors.origins = append(s.cors.origins, route.ValueMatch{Type: route.ValueRegex, Value: oneLabel})
		default:
			anyDepth := `.*\.` + regexp.QuoteMeta(parts[3])
			s.cors.origins = append(s.cors.origins, route.ValueMatch{Type: route.ValueRegex, Value: anyDepth})
		}
	}
}

func (r *reading) finishCORS() {
	c := &r.settings.cors
	if !c.on {
		return
	}
	policy := filter.CORS{
		Origins: c.origins, Methods: c.methods, Headers: c.headers, ExposeHeaders: c.exposed,
		MaxAge: cmp.Or(c.maxAge, new(20*24*time.Hour)), Credentials: !c.noCredentials && (c.limited || !r.isNginx()), AnswerUnmatched: r.isNginx(),
	}
	if !c.limited {
		policy.Origins = []route.ValueMatch{{Type: route.ValueRegex, Value: ".*"}}
	}
	if policy.Methods == nil {
		policy.Methods = []string{"GET", "PUT", "POST", "DELETE", "PATCH", "OPTIONS"}
	}
	if policy.Headers == nil && r.isNginx() {
		policy.Headers = strings.Fields("DNT Keep-Alive User-Agent X-Requested-With If-Modified-Since Cache-Control Content-Type Range Authorization")
	} else if policy.Headers == nil {
		policy.Headers = strings.Fields("DNT X-CustomHeader Keep-Alive User-Agent X-Requested-With If-Modified-Since Cache-Control Content-Type Authorization")
	}
	config, err := policy.Config(r.regexSite())
	c.config = r.built(r.settings.at("enable-cors"), Nothing, config, err)
}

func (r *rule) applyCORS() { r.use(r.settings.cors.config) }
