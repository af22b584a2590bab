# Each backend keeps its share, even an invalid one, and its filters apply after the rule's.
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
metadata: {name: canary}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: idle}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /weights}}]
      backendRefs:
        - {name: web, port: 80, weight: 8}
        - {name: missing, port: 80}
        - {name: idle, port: 80, weight: 0}
    - matches: [{path: {value: /headers}}]
      filters:
        - type: RequestHeaderModifier
          requestHeaderModifier: {set: [{name: X-Track, value: stable}]}
      backendRefs:
        - {name: web, port: 80}
        - name: canary
          port: 80
          filters:
            - type: RequestHeaderModifier
              requestHeaderModifier: {set: [{name: X-Track, value: canary}]}
    - matches: [{path: {value: /rewrite}}]
      backendRefs:
        - name: canary
          port: 80
          filters:
            - type: URLRewrite
              urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /v2}}
        - {name: web, port: 80, weight: 3}
    - matches: [{path: {value: /drained}}]
      backendRefs: [{name: idle, port: 80, weight: 0}]
