# A redirect's port is the filter's, else the scheme's, else the listener's.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: http, port: 8080, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: exact}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.test]
  rules:
    - matches: [{path: {value: /scheme}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https, statusCode: 301}
    - matches: [{path: {value: /host}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {hostname: other.test}
    - matches: [{path: {value: /port}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https, port: 8443, statusCode: 308}
    - matches: [{path: {value: /old}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {port: 80, path: {type: ReplacePrefixMatch, replacePrefixMatch: /new}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: wildcard}
spec:
  parentRefs: [{name: edge}]
  hostnames: ["*.apps.test"]
  rules:
    - matches: [{path: {value: /}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https}
