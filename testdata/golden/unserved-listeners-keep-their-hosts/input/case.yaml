# The hosts of listeners that conflict, or that have no route, do not fall to a wider listener.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
  - {name: http, port: 80, protocol: HTTP}
  - {name: admin-1, port: 80, protocol: HTTP, hostname: admin.apps.test}
  - {name: admin-2, port: 80, protocol: HTTP, hostname: admin.apps.test}
  - {name: https, port: 443, protocol: HTTPS, hostname: "*.apps.test", tls: {certificateRefs: [{name: apps-cert}]}}
  - {name: passthrough, port: 443, protocol: TLS, hostname: db.apps.test, tls: {mode: Passthrough}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: all}
spec:
  parentRefs: [{name: edge}]
  rules: [{filters: [{type: RequestRedirect, requestRedirect: {hostname: www.test}}]}]
