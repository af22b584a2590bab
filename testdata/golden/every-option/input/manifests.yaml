# Every key of options.yaml is read and reaches the output.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: xdskit}
spec: {controllerName: example.com/gateway}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: assumed}]}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {clusterIPs: [10.96.0.1, "fd00::1"], ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.test}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {type: RegularExpression, value: '/\w{32}'}}]
      timeouts: {request: 2m}
      backendRefs: [{name: web, port: 80}, {name: alias, port: 80}, {name: resolved, port: 80}]
