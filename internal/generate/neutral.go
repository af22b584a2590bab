package generate

import (
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// neutralHost is now and then that of a Kubernetes Service.
func (g Generator) neutralHost() string {
	return pick(g, "web.internal", "web.internal", "api.internal", "web.a.svc.cluster.local")
}

func (g Generator) neutralService() model.Object {
	return model.Service{Host: g.neutralHost(), DNS: g.oneIn(4), Ports: several(g, 1, 2, func() model.ServicePort {
		return model.ServicePort{
			Port:     pick[uint16](g, 80, 80, 81),
			Protocol: pick(g, cluster.HTTP1, cluster.HTTP2),
			Endpoints: several(g, 0, 3, func() endpoint.Endpoint {
				return endpoint.Endpoint{Address: g.address(), Weight: pick[uint32](g, 0, 5, 1<<31), Locality: endpoint.Locality{Zone: pick(g, "", "east")}}
			}),
		}
	})}
}

func (g Generator) neutralListener() model.Object {
	l := model.Listener{Name: pick(g, "l1", "l2", "l3"), Port: 80, Hostname: pick(g, "", g.hostname())}
	if g.oneIn(2) {
		l.Port, l.Certificates = 443, []listener.KeyPair{g.keyPair()}
	}
	return l
}

func (g Generator) brokenNeutralListener() model.Object {
	return pick(g, model.Listener{Name: "broken"}, model.Listener{Name: "broken", Port: 80, Hostname: "*w.example.com"})
}

func (g Generator) neutralRoute() model.Object {
	return model.Route{
		Name:      pick(g, "r1", "r2", "r3"),
		Listeners: several(g, 0, 1, func() string { return pick(g, "l1", "l2") }),
		Hostnames: several(g, 0, 2, g.hostname),
		Created:   g.created(),
		Rules: several(g, 1, 2, func() route.Spec {
			return route.Spec{
				Match: route.Match{Path: route.Path{Type: pick(g, route.PathPrefix, route.PathExact), Value: g.path()}},
				Backends: several(g, 0, 2, func() route.Backend {
					return route.Backend{Cluster: cluster.Name{Host: g.neutralHost(), Port: pick[uint16](g, 80, 80, 81)}, Weight: g.Uint32N(3)}
				}),
			}
		}),
	}
}

func (g Generator) brokenNeutralRoute() model.Object {
	rule := pick(g,
		route.Spec{Timeout: -time.Second},
		route.Spec{Response: &route.Response{Status: 42}},
		route.Spec{Backends: []route.Backend{{Cluster: cluster.Name{Host: "a|b", Port: 80}}}},
		route.Spec{Filters: route.Filters{Redirect: &route.Redirect{Scheme: "ftp"}}},
	)
	rule.Match.Path.Value = "/broken"
	return model.Route{Name: "broken", Hostnames: several(g, 0, 2, g.hostname), Rules: []route.Spec{rule}}
}
