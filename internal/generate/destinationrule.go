package generate

import (
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) destinationRule() model.Object {
	subset := func() fields {
		version := pick(g, "v1", "v2", "v3")
		return fields{"name": mostly(g, version, "v|1"), "labels": fields{"version": version}}.with(g.some(3, fields{"trafficPolicy": g.trafficPolicy()}))
	}
	spec := fields{"host": g.likelyHost(g.hostPattern()), "subsets": several(g, 0, 3, subset), "trafficPolicy": pick(g, nil, g.trafficPolicy(), g.trafficPolicy())}
	spec.with(g.some(4, fields{"exportTo": g.exportTo(), "workloadSelector": fields{"matchLabels": g.selector()}}))
	return g.manifest(kind.DestinationRule, g.configNamespace(), pick(g, "d1", "d2", "d3", "d4"), spec)
}

func (g Generator) trafficPolicy() fields {
	forPort := func() fields {
		return g.policySections().with(fields{"port": fields{"number": mostly(g, g.port(), 0)}})
	}
	return g.policySections().with(
		g.some(4, fields{
			"portLevelSettings": several(g, 1, 2, forPort),
			"retryBudget":       g.some(2, fields{"percent": g.percent(), "minRetryConcurrency": 5, "budgetInterval": g.duration()}),
		}),
		g.some(8, fields{"proxyProtocol": fields{"version": pick(g, "V1", "V2")}}),
		g.some(40, fields{"tunnel": fields{"targetHost": "shop.example.com", "targetPort": 443}}))
}

func (g Generator) policySections() fields {
	return g.some(2, fields{
		"loadBalancer":     g.loadBalancer(),
		"connectionPool":   g.connectionPool(),
		"outlierDetection": g.outlierDetection(),
		"tls":              g.clientTLS(),
	})
}

func (g Generator) hashCookie() fields {
	optional := fields{"ttl": g.duration(), "path": "/", "attributes": []fields{{"name": "SameSite", "value": "Lax"}}}
	return fields{"name": "session"}.with(g.some(2, optional))
}

func (g Generator) loadBalancer() fields {
	hash := g.oneOf(fields{
		"httpHeaderName":         mostly(g, "x-user", "", "a\nb"),
		"httpQueryParameterName": "user",
		"useSourceIp":            true,
		"httpCookie":             g.hashCookie(),
	}).with(g.some(2, g.oneOf(fields{
		"ringHash": fields{"minimumRingSize": mostly(g, 16, 0, 1<<24)},
		"maglev":   fields{"tableSize": mostly(g, 101, 0, 1, 100)},
	})))
	warmup := fields{"duration": g.duration()}.with(g.some(2, fields{"minimumPercent": g.percent(), "aggression": mostly(g, 1.5, 0, 0.5)}))
	return g.oneOf(fields{"simple": pick(g, "UNSPECIFIED", "ROUND_ROBIN", "LEAST_REQUEST", "LEAST_CONN", "RANDOM", "PASSTHROUGH"), "consistentHash": hash}).with(
		g.some(2, fields{"localityLbSetting": g.localitySetting()}),
		g.some(4, g.oneOf(fields{"warmup": warmup, "warmupDurationSecs": g.duration()})))
}

func (g Generator) localitySetting() fields {
	shares := pick(g, fields{"us/east/*": 80, "us/*": 20}, fields{"eu/*": 100, "us/*": 0}, fields{"*": mostly(g, 100, 99)})
	return g.oneOf(fields{
		"enabled":    g.oneIn(2),
		"distribute": []fields{{"from": pick(g, "*", "us/*", "us/east/*"), "to": shares}},
		"failover":   []fields{{"from": pick(g, "us", "eu"), "to": mostly(g, pick(g, "us", "eu"), "us/east")}},
		"failoverPriority": several(g, 1, 3, func() string {
			return pick(g, "version", "app=web", networkLabel, "topology.kubernetes.io/zone", "topology.istio.io/cluster")
		}),
	})
}

func (g Generator) connectionPool() fields {
	return g.some(2, fields{
		"tcp": g.some(2, fields{
			"maxConnections": g.count(), "connectTimeout": g.duration(), "maxConnectionDuration": g.duration(), "idleTimeout": g.duration(),
			"tcpKeepalive": g.some(2, fields{"probes": 3, "time": "60s", "interval": mostly(g, "5s", "0.5s")}),
		}),
		"http": g.some(3, fields{
			"http1MaxPendingRequests": g.count(), "http2MaxRequests": g.count(), "maxRequestsPerConnection": g.count(),
			"maxRetries": g.count(), "maxConcurrentStreams": g.count(), "idleTimeout": g.duration(),
			"h2UpgradePolicy": pick(g, "UPGRADE", "DO_NOT_UPGRADE"), "useClientProtocol": true,
			"http2KeepAlive": fields{"interval": g.duration(), "timeout": g.duration()},
		}),
	})
}

func (g Generator) outlierDetection() fields {
	return g.some(3, fields{
		"consecutive5xxErrors": pick(g, 0, 3), "consecutiveGatewayErrors": pick(g, 0, 2), "consecutiveErrors": mostly(g, 0, 3),
		"splitExternalLocalOriginErrors": true, "consecutiveLocalOriginFailures": 2,
		"interval": g.duration(), "baseEjectionTime": g.duration(),
		"maxEjectionPercent": g.count(), "minHealthPercent": g.count(), "failurePercentageThreshold": mostly(g, 50, 101),
		"outlierDetectionHttpErrorCodes": []int{503, mostly(g, 429, 503, 599, 42)},
	})
}

// clientTLS names no files, which Envoy would want to read.
func (g Generator) clientTLS() fields {
	mode := pick(g, "DISABLE", "SIMPLE", "SIMPLE", "MUTUAL", "ISTIO_MUTUAL", "ISTIO_MUTUAL")
	tls := g.some(4, fields{
		"sni": mostly(g, "shop.example.com", "a b"), "subjectAltNames": []string{pick(g, "shop.example.com", "spiffe://cluster.local/ns/a/sa/writer")},
		"insecureSkipVerify": true, "caCertCredentialName": g.secretName(),
	})
	if mode == "MUTUAL" && !g.oneIn(8) || g.oneIn(4) {
		tls["credentialName"] = g.secretName()
	}
	return tls.with(fields{"mode": mode})
}
