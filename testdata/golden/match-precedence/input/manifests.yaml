# Routes go by exact path, regex, longest prefix, method, headers, query, age and name, never by input order.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: xdskit}
spec: {controllerName: xdskit.dev/controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: foreign}
spec: {controllerName: example.com/other}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, generation: 3}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: http, port: 80, protocol: HTTP}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: least-specific-first, generation: 2}
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: web, port: 80}]
    - matches:
        - path: {value: /api/}
        - path: {value: /api}
          queryParams: [{name: v, value: "1"}, {name: v, value: repeated}, {name: V, type: RegularExpression, value: "[0-9]+"}]
        - path: {value: /api}
          headers: [{name: X-Env, value: canary}, {name: x-env, value: repeated}]
        - path: {value: /api}
          method: POST
        - path: {value: /api/%7Ev2}
        - path: {type: RegularExpression, value: "/api/[0-9]+"}
        - path: {type: Exact, value: /api}
      backendRefs: [{name: web, port: 80}]
      timeouts: {request: 10s, backendRequest: 2s}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: b-young, creationTimestamp: "2025-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /same}}]
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: a-young, creationTimestamp: "2025-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /same}}]
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: z-old, creationTimestamp: "2020-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /same}}]
      backendRefs: [{name: web, port: 80}]
