apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: xdskit}
spec: {controllerName: xdskit.dev/controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  allowedListeners: {namespaces: {from: Same}}
  listeners:
  - {name: web, port: 80, protocol: HTTP, hostname: main.test}
---
# The older set wins a conflict, whatever its name. The Gateway wins over both.
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: older, creationTimestamp: "2026-01-01T00:00:00Z"}
spec:
  parentRef: {name: edge}
  listeners:
  - {name: web, port: 80, protocol: HTTP, hostname: team.test}
  - {name: taken, port: 80, protocol: HTTP, hostname: main.test}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: newer, creationTimestamp: "2026-02-01T00:00:00Z"}
spec:
  parentRef: {name: edge}
  listeners:
  - {name: web, port: 80, protocol: HTTP, hostname: team.test}
  - {name: raw, port: 80, protocol: TCP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: outsider, namespace: other}
spec:
  parentRef: {name: edge, namespace: default}
  listeners:
  - {name: web, port: 80, protocol: HTTP, hostname: outsider.test}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: team}
spec:
  parentRefs:
  - {kind: ListenerSet, name: older}
  - {kind: ListenerSet, name: outsider, namespace: other}
  - {name: edge, sectionName: taken}
  rules:
  - filters: [{type: RequestRedirect, requestRedirect: {hostname: moved.test}}]
