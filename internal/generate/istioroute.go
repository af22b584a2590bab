package generate

func (g Generator) istioHTTPRoute() fields {
	route := g.some(6, fields{
		"name": "named", "timeout": g.duration(), "retries": g.retries(), "fault": g.fault(), "corsPolicy": g.cors(), "headers": g.headers(),
	}).with(g.mirrors(), fields{"match": several(g, 0, 2, g.istioMatch)})
	switch g.IntN(10) {
	case 0:
		return route.with(fields{"redirect": g.redirect()})
	case 1:
		body := g.some(2, g.oneOf(fields{"string": "100% done", "bytes": "/w=="}))
		return route.with(fields{"directResponse": fields{"status": mostly(g, pick(g, 200, 503), 0, 600), "body": body}})
	case 2, 3:
		route["delegate"] = fields{"name": mostly(g, g.delegateName(), "v1", "absent"), "namespace": pick(g, "", "a", g.namespaceName())}
	default:
		destinations := g.destinations()
		destinations[0].with(g.some(4, fields{"headers": g.headers()}))
		route["route"] = destinations
	}
	return route.with(g.some(4, fields{"rewrite": g.rewrite()}))
}

func (g Generator) stringMatch(text string) fields {
	return mostly(g, g.oneOf(fields{"exact": text, "prefix": text, "regex": text + ".*"}),
		fields{}, fields{"exact": ""}, fields{"prefix": ""}, fields{"regex": ""}, fields{"regex": "*"}, fields{"regex": "("})
}

func (g Generator) istioMatch() fields {
	header := func() fields { return fields{mostly(g, "x-tier", "X-Tier", "host", "a b", ""): g.stringMatch("gold")} }
	return g.conditions().with(
		g.some(2, fields{"uri": pick(g, fields{"prefix": g.path()}, g.stringMatch(mostly(g, g.path(), "x", "/x?y")))}),
		g.some(8, fields{
			"name": "matched", "statPrefix": "counted", "ignoreUriCase": true,
			"method": g.stringMatch("GET"), "scheme": g.stringMatch("http"), "authority": g.stringMatch("web"),
			"headers": header(), "withoutHeaders": header(), "queryParams": fields{mostly(g, "v", ""): g.stringMatch("2")},
		}))
}

func (g Generator) redirect() fields {
	return g.some(2, fields{
		"authority": mostly(g, pick(g, "www.example.com", "www.example.com:8443"), "[::1]:80", "a\nb"),
		"scheme":    mostly(g, "https", "HTTP", "ftp"), "redirectCode": mostly(g, pick(g, 302, 308), 200),
	}).with(
		g.some(2, g.oneOf(fields{"uri": mostly(g, g.path(), "/x?y=1", "x"), "prefixRewrite": g.path()})),
		g.some(2, g.oneOf(fields{"port": g.port(), "derivePort": pick(g, "FROM_PROTOCOL_DEFAULT", "FROM_REQUEST_PORT")})))
}

func (g Generator) rewrite() fields {
	regex := fields{"match": mostly(g, "^/x/(.*)$", "", "("), "rewrite": mostly(g, `/y/\1`, "", `\2`, `/\`)}
	return g.oneOf(fields{"uri": mostly(g, g.path(), "/a%20b", `/\1`, " "), "uriRegexRewrite": regex}).with(
		g.some(2, fields{"authority": mostly(g, "www.example.com", "www.example.com:80", "a\nb")}))
}

func (g Generator) retries() fields {
	return fields{"attempts": pick(g, 0, g.count(), g.count())}.with(g.some(2, fields{
		"perTryTimeout": g.duration(), "backoff": g.duration(), "retryRemoteLocalities": true, "retryIgnorePreviousHosts": g.oneIn(2),
		"retryOn": mostly(g, pick(g, "5xx", "connect-failure, 503", "unavailable,cancelled", "409"), "never", "42", ","),
	}))
}

func (g Generator) fault() fields {
	share := func() fields { return mostly(g, fields{"percentage": fields{"value": g.percent()}}, fields{}) }
	return g.some(2, fields{
		"delay": mostly(g, fields{"fixedDelay": g.duration()}, fields{"exponentialDelay": "1s"}).with(share()),
		"abort": g.oneOf(fields{"httpStatus": mostly(g, 503, 42), "grpcStatus": mostly(g, "UNAVAILABLE", "OK", "14")}).with(share()),
	})
}

func (g Generator) mirrors() fields {
	mirror := func() fields {
		return fields{"destination": g.destination()}.with(g.some(2, fields{"percentage": fields{"value": g.percent()}}))
	}
	share := g.some(2, g.oneOf(fields{"mirrorPercentage": fields{"value": g.percent()}, "mirrorPercent": 10}))
	if !g.oneIn(5) {
		return nil
	}
	return pick(g, fields{"mirror": g.destination()}.with(share), fields{"mirrors": several(g, 1, 2, mirror)})
}

func (g Generator) cors() fields {
	return g.some(2, fields{
		"allowOrigins": []fields{g.stringMatch("https://shop")}, "allowOrigin": []string{mostly(g, "*", "")},
		"allowMethods": []string{"GET", mostly(g, "POST", "a\nb")}, "allowHeaders": []string{"x-a"}, "exposeHeaders": []string{"x-b"},
		"maxAge": g.duration(), "allowCredentials": true, "unmatchedPreflights": pick(g, "FORWARD", "IGNORE"),
	})
}

func (g Generator) headers() fields {
	header := func() fields {
		return fields{mostly(g, "x-a", "Host", ":authority", ":path"): mostly(g, pick(g, "1", "50%", "web"), "", "%START_TIME%", "1\n2")}
	}
	edits := func() fields {
		return g.some(2, fields{"set": header(), "add": header(), "remove": []string{mostly(g, "x-b", "host", "")}})
	}
	return g.some(2, fields{"request": edits(), "response": edits()})
}
