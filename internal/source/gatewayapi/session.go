package gatewayapi

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// addSession keeps each client on one endpoint. It goes after the rule's backends are lowered.
func (l *lowering) addSession(action *route.Spec, rule *gatewayv1.HTTPRouteRule, ruleAt *report.Field) (ok bool) {
	written := rule.SessionPersistence
	if written == nil {
		return true
	}
	at := ruleAt.Child("sessionPersistence")
	if l.inMesh {
		l.problems.Addf(at, model.Unsupported, model.Ignored, "sessions are kept only by Gateways; use a DestinationRule's consistentHash")
		return true
	}
	name := ptr.Deref(written.SessionName, "")
	if name == "" {
		name = defaultSessionName(l.problems.Object, string(ptr.Deref(rule.Name, gatewayv1.SectionName(ruleAt.String()))))
	}
	cookie, err := readSession(written, name)
	if l.problems.Invalid(at, model.AnswersError, err) {
		return false
	}
	if written.AbsoluteTimeout != nil && (cookie == nil || *cookie.TTL == 0) {
		l.problems.Addf(at.Child("absoluteTimeout"), model.Unsupported, model.Ignored, "only a cookie with the lifetimeType Permanent can expire; use one")
	}

	var config route.FilterConfig
	if cookie == nil {
		config, err = filter.HeaderSession(name)
	} else {
		config, err = filter.Session(*cookie)
	}
	action.Filters.Configs = append(action.Filters.Configs, config)
	if len(action.Backends) > 1 {
		l.keepBackendChoice(action, cookie, at)
	}
	return !l.problems.Invalid(at, model.AnswersError, err)
}

// keepBackendChoice adds a second cookie, since Envoy picks a backend before it reads the session.
func (l *lowering) keepBackendChoice(action *route.Spec, session *route.Cookie, at *report.Field) {
	if session == nil {
		l.problems.Addf(at.Child("type"), model.Unsupported, model.Approximated, "a header keeps a client on its endpoint only within one backend; use a cookie")
		return
	}
	choice := *session
	choice.Name += "-backend"
	action.BackendCookie = &choice
}

// defaultSessionName differs from rule to rule, as their sessions must.
func defaultSessionName(object model.Key, rule string) string {
	sum := sha256.Sum256([]byte(object.Kind + "/" + object.Namespace + "/" + object.Name + "/" + rule))
	return "session-" + hex.EncodeToString(sum[:6])
}

// readSession returns nil for a session in a header.
func readSession(written *gatewayv1.SessionPersistence, name string) (*route.Cookie, error) {
	var faults check.Faults
	faults.Add("sessionName", check.Token(name))
	timeout, err := parseDuration(written.AbsoluteTimeout)
	faults.Add("absoluteTimeout", err)

	switch ptr.Deref(written.Type, gatewayv1.CookieBasedSessionPersistence) {
	case gatewayv1.CookieBasedSessionPersistence:
	case gatewayv1.HeaderBasedSessionPersistence:
		faults.Require(written.CookieConfig == nil, "cookieConfig", "does not go with the type Header; remove it")
		if len(faults) == 0 {
			faults.Add("sessionName", check.EditableHeader(name))
		}
		return nil, faults.Err()
	default:
		faults.Require(false, "type", "must be Cookie or Header")
	}
	cookie := &route.Cookie{Name: name, Path: "/", TTL: new(time.Duration(0))}
	switch ptr.Deref(ptr.Deref(written.CookieConfig, gatewayv1.CookieConfig{}).LifetimeType, gatewayv1.SessionCookieLifetimeType) {
	case gatewayv1.SessionCookieLifetimeType:
	case gatewayv1.PermanentCookieLifetimeType:
		faults.Require(err != nil || timeout >= time.Second, "absoluteTimeout", "must be at least 1s for a permanent cookie")
		cookie.TTL = &timeout
	default:
		faults.Require(false, "cookieConfig.lifetimeType", "must be Session or Permanent")
	}
	return cookie, faults.Err()
}
