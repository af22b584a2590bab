package ingress

import (
	"cmp"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// An address is the server of a URL in an annotation.
type address struct {
	// hostname is empty for that of the rule.
	hostname string
	port     uint16
	secure   bool
}

// url returns a URL's server, and its path and query, which may hold variables.
func (v *value) url() (_ address, target string) {
	rest, isURL := cutScheme(v.text)
	v.require(isURL, "must be a URL that starts with http:// or https://")
	a := address{secure: strings.HasPrefix(v.text, "https"), port: 80}
	if a.secure {
		a.port = 443
	}
	own := ownHost.FindString(rest)
	end := len(own) + strings.IndexAny(rest[len(own):]+"/", "/?$")
	authority := url.URL{Host: rest[len(own):end]}
	if authority.Port() != "" {
		port, err := strconv.ParseUint(authority.Port(), 10, 16)
		v.require(err == nil && port > 0, "its port must be 1 to 65535")
		a.port = uint16(port)
	}
	a.hostname, target = strings.ToLower(strings.TrimSuffix(authority.Hostname(), ".")), rest[end:]
	isWhole := !strings.HasPrefix(target, "$") || strings.HasPrefix(target, "$request_uri") || strings.HasPrefix(target, "$uri")
	v.require(isWhole && (own != "" && a.hostname == "" || own == "" && check.Address(a.hostname) == nil), "its host must be a name, an IP address or $host")
	if !strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "$") {
		target = "/" + target
	}
	v.require(check.Target("/"+target) == nil, "its path holds a space, control or non-ASCII character; percent-encode it")
	return a, target
}

var ownHost = regexp.MustCompile(`^\$(?:host|http_host|best_http_host|server_name)\b`)

// clusterAt returns the cluster for an address: a Service's, or else one that the proxy resolves.
func (w *work) clusterAt(a address, known func(part string) string, tuning service.Tuning) (cluster.Name, *report.Refusal) {
	hostname := cmp.Or(a.hostname, known("host"))
	if hostname == "" {
		return cluster.Name{}, report.Refuse(model.Unsupported, "a URL's host can be a variable only on a rule with an exact host; write it out")
	}
	if a.secure { // nginx does not check the certificate either
		tuning.TLS, tuning.Protocol = &cluster.TLS{}, cmp.Or(tuning.Protocol, new(cluster.HTTP1))
		if _, err := check.IP(hostname); err != nil {
			tuning.TLS.ServerName = hostname
		}
	}
	name, key := cluster.Name{Host: hostname, Port: a.port}, w.Services.KeyOf(hostname)
	if labels := strings.Split(hostname, "."); len(labels) == 3 && labels[2] == "svc" {
		key = model.NewKey(kind.Service, labels[1], labels[0])
	}
	if key.GroupKind() != kind.Service {
		tuning.ByName = true
		return w.tuned(name, tuning), nil
	}
	name, _, refusal := w.Services.Find(w.run, w.id.Value(), service.Reference{Namespace: key.Namespace, Name: key.Name, Port: int32(a.port)})
	if refusal != nil {
		return cluster.Name{}, refusal
	}
	return w.tuned(name, tuning), nil
}

// tuned returns the name of a backend's cluster with a tuning, which is its own if that is the standard one.
func (w *work) tuned(name cluster.Name, tuning service.Tuning) cluster.Name {
	if tuning == w.config.standard || reflect.DeepEqual(tuning, w.config.standard) {
		return name
	}
	return w.Services.Tune(w.run, name, tuning)
}
