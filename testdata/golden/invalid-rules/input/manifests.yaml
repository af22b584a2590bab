# A bad match is dropped, any other bad rule answers 500, and their neighbours still serve.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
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
metadata: {name: partly-invalid}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches:
        - path: {type: RegularExpression, value: "/("}
        - path: {value: /sound}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /header}}]
      filters:
        - type: RequestHeaderModifier
          requestHeaderModifier: {set: [{name: Host, value: inner.test}]}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /timeout}}]
      timeouts: {request: 1.5s}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: Exact, value: /exact}}]
      filters:
        - type: URLRewrite
          urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: wholly-invalid}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /moved}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {statusCode: 305}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: bad-hostname}
spec:
  parentRefs: [{name: edge}]
  hostnames: ["shop.test:80"]
  rules:
    - backendRefs: [{name: web, port: 80}]
