controllerName: example.com/gateway
clusterDomain: corp.test
ipFamily: dual
assumeRefs: true
maxClasses: 8
backends:
  discovery: clusterIP
  allowExternalName: true
  resolve: [{host: resolved.default.svc.corp.test, port: 80, address: 127.0.0.1, targetPort: 3000}]
  connectTimeout: 2s
  idleTimeout: 30s
listeners:
  address: 127.0.0.1
  gatewayAddresses: {default/edge: "::"}
  portMap: {443: 8443}
  tls: {minVersion: 1.1, maxVersion: 1.2, ciphers: [ECDHE-ECDSA-AES128-GCM-SHA256]}
  http:
    trustedHops: 2
    idleTimeout: 10m
    streamIdleTimeout: 1m
    accessLog:
      path: /var/log/envoy/access.log
      format: "" # json excludes it
      json: {code: "%RESPONSE_CODE%"}
    tracing: {cluster: collector, serviceName: edge, samplePercent: 2.5}
bootstrap:
  configSource: {cluster: xds, delta: true}
  clusters: [xds, collector]
  stockRegexLimit: true
