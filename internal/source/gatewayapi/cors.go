package gatewayapi

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const defaultPreflightAge = 5 * time.Second

var originSyntax = regexp.MustCompile(`^(https?)://(\*|(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::([0-9]{1,5}))?$`)

func (l *lowering) lowerCORS(written *gatewayv1.HTTPCORSFilter, at *report.Field) ([]route.FilterConfig, error) {
	var faults check.Faults
	cors := filter.CORS{
		Methods:         lowerTokens(written.AllowMethods, "allowMethods", &faults),
		Headers:         lowerTokens(written.AllowHeaders, "allowHeaders", &faults),
		ExposeHeaders:   lowerTokens(written.ExposeHeaders, "exposeHeaders", &faults),
		MaxAge:          new(cmp.Or(time.Duration(written.MaxAge)*time.Second, defaultPreflightAge)),
		Credentials:     ptr.Deref(written.AllowCredentials, false),
		AnswerUnmatched: true,
	}
	faults.Require(written.MaxAge >= 0, "maxAge", "must not be negative")
	for i, origin := range written.AllowOrigins {
		lowered, err := lowerOrigin(strings.ToLower(string(origin)))
		faults.AddItem("allowOrigins", i, err)
		cors.Origins = append(cors.Origins, lowered)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	// Envoy answers a lone "*" with what the request asks for, which holds with credentials too.
	for _, list := range []*[]string{&cors.Methods, &cors.Headers} {
		if slices.Contains(*list, "*") {
			*list = []string{"*"}
		}
	}
	if i := slices.Index(cors.ExposeHeaders, "*"); i >= 0 && cors.Credentials {
		l.problems.Addf(at.Child("exposeHeaders").Item(i), model.InvalidValue, model.Ignored, "browsers take no * with credentials; list the headers")
		cors.ExposeHeaders = slices.DeleteFunc(cors.ExposeHeaders, func(name string) bool { return name == "*" })
	}
	config, err := cors.Config(l.site())
	return []route.FilterConfig{config}, err
}

func lowerTokens[S ~string](written []S, field string, faults *check.Faults) []string {
	var tokens []string
	for i, token := range written {
		faults.AddItem(field, i, check.Token(string(token)))
		tokens = append(tokens, string(token))
	}
	return tokens
}

// lowerOrigin leaves out a scheme's usual port, as browsers do.
func lowerOrigin(origin string) (route.ValueMatch, error) {
	if origin == "*" { // Envoy lets this one match all
		return route.ValueMatch{Value: origin}, nil
	}
	parts := originSyntax.FindStringSubmatch(origin)
	if parts == nil {
		return route.ValueMatch{}, errors.New("must be * or SCHEME://HOST[:PORT], such as https://*.example.com")
	}
	if scheme, port := parts[1], parts[3]; scheme == "http" && port == "80" || scheme == "https" && port == "443" {
		origin = strings.TrimSuffix(origin, ":"+port)
	}
	before, after, hasWildcard := strings.Cut(origin, "*")
	if !hasWildcard {
		return route.ValueMatch{Value: origin}, nil
	}
	return route.ValueMatch{Type: route.ValueRegex, Value: before + `[\w.-]+` + regexp.QuoteMeta(after)}, nil
}
