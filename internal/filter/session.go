package filter

import (
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	sessionv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/stateful_session/v3"
	sessioncookiev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/stateful_session/cookie/v3"
	sessionheaderv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/stateful_session/header/v3"
	httptypev3 "github.com/envoyproxy/go-control-plane/envoy/type/http/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

const sessionName = "envoy.filters.http.stateful_session"

func sessionFilter() listener.HTTPFilter {
	return listener.HTTPFilter{Name: sessionName, Config: &sessionv3.StatefulSession{}, Disabled: true}
}

// Session returns the settings of a route that keeps a client on its endpoint for as long
// as that is there. The cookie holds the endpoint's address.
func Session(cookie route.Cookie) (route.FilterConfig, error) {
	built := &httptypev3.Cookie{Name: cookie.Name, Path: cookie.Path, Ttl: durationpb.New(ptr.Deref(cookie.TTL, 0))}
	for _, attribute := range cookie.Attributes {
		built.Attributes = append(built.Attributes, &httptypev3.CookieAttribute{Name: attribute.Name, Value: attribute.Value})
	}
	return sessionConfig(wire.Extension("envoy.http.stateful_session.cookie", &sessioncookiev3.CookieBasedSessionState{Cookie: built}))
}

// HeaderSession is [Session] with a response header, which the client sends back.
func HeaderSession(name string) (route.FilterConfig, error) {
	return sessionConfig(wire.Extension("envoy.http.stateful_session.header", &sessionheaderv3.HeaderBasedSessionState{Name: name}))
}

func sessionConfig(state *corev3.TypedExtensionConfig) (route.FilterConfig, error) {
	session := &sessionv3.StatefulSession{SessionState: state}
	override := &sessionv3.StatefulSessionPerRoute_StatefulSession{StatefulSession: session}
	return route.NewFilterConfig(sessionName, &sessionv3.StatefulSessionPerRoute{Override: override})
}
