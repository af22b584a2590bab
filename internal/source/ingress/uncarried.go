package ingress

import "github.com/xdskit/xdskit/model"

func uncarriedFamily() Family {
	const (
		snippet  = "nginx's own configuration cannot be translated, and may hold access rules; say it with other annotations, and remove this"
		firewall = "Envoy has no web application firewall; put one in front, and remove this"
		fastCGI  = "Envoy does not speak FastCGI; put an HTTP server in front of the backend"
	)
	return Family{Title: "What Envoy cannot do", Annotations: []Annotation{
		{Name: "configuration-snippet", Grade: Refused, Guards: Paths, Key: "location-snippet", Effect: snippet},
		{Name: "server-snippet", Grade: Refused, Guards: Hosts, Key: "server-snippet", Effect: snippet},
		{Name: "auth-snippet", Grade: Refused, Guards: Paths, Key: "global-auth-snippet", Effect: snippet},
		{Name: "stream-snippet", Grade: Ignored, Key: "stream-snippet", Effect: "nginx's own TCP and UDP servers cannot be translated; remove it"},
		{Name: "enable-modsecurity", Grade: Refused, Guards: Paths, Key: "enable-modsecurity", read: unlessOff(firewall), Effect: firewall},
		{Name: "enable-owasp-core-rules", Grade: Refused, Guards: Paths, Key: "enable-owasp-modsecurity-crs", read: unlessOff(firewall), Effect: firewall},
		{Name: "modsecurity-snippet", Grade: Refused, Guards: Paths, Key: "modsecurity-snippet", Effect: firewall},
		{Name: "modsecurity-transaction-id", Grade: Ignored, Effect: firewall},
		{Name: "fastcgi-index", Grade: Refused, Guards: Paths, Effect: fastCGI},
		{Name: "fastcgi-params-configmap", Grade: Refused, Guards: Paths, Effect: fastCGI},
		{Name: "proxy-http-version", Grade: Ignored, Key: "proxy-http-version", Effect: "backends always get HTTP/1.1; remove it"},
		{Name: "connection-proxy-header", Grade: Ignored, Effect: "Envoy sets Connection itself; remove it"},
		{Name: "http2-push-preload", Grade: Ignored, Effect: "Envoy does not push; remove it"},
	}}
}

// unlessOff reads a flag for what cannot be carried out.
func unlessOff(why string) func(*settings, *value) {
	return func(_ *settings, v *value) {
		if v.flag() {
			v.fail(model.Unsupported, "%s", why)
		}
	}
}
