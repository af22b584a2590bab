# Header edits, rewrites and mirrors stay literal, and a prefix is replaced by whole segments.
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
apiVersion: v1
kind: Service
metadata: {name: shadow}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /headers}}]
      filters:
        - type: RequestHeaderModifier
          requestHeaderModifier:
            set: [{name: X-Discount, value: 10%}]
            add: [{name: X-Tag, value: shop}]
            remove: [X-Debug]
        - type: ResponseHeaderModifier
          responseHeaderModifier: {set: [{name: Cache-Control, value: no-store}]}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /strip}}]
      filters:
        - type: URLRewrite
          urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /full}}]
      filters:
        - type: URLRewrite
          urlRewrite: {hostname: inner.test, path: {type: ReplaceFullPath, replaceFullPath: /a%20b}}
      backendRefs: [{name: web, port: 80}]
    - filters:
        - type: RequestMirror
          requestMirror: {backendRef: {name: shadow, port: 80}, fraction: {numerator: 1, denominator: 8}}
        - type: RequestMirror
          requestMirror: {backendRef: {name: missing, port: 80}}
      backendRefs: [{name: web, port: 80}]
