# Settings that cannot do what they seem to are reported, with what they really cost.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  tls:
    frontend:
      default: {validation: {caCertificateRefs: [{group: "", kind: ConfigMap, name: absent}]}}
  listeners:
  - {name: web, port: 80, protocol: HTTP}
  - {name: ended, port: 443, protocol: TLS, tls: {certificateRefs: [{name: shop-cert}]}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: other-group}
spec:
  targetRefs: [{group: core, kind: Service, name: web}]
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: singular}
spec:
  targetRef: {group: "", kind: Service, name: web}
  validation: {hostname: web.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: anchors}
spec:
  parentRefs: [{name: edge, sectionName: web}]
  rules:
  - matches:
    - method: {type: RegularExpression, service: ^a$|^b$}
    - method: {type: RegularExpression, method: \Qa.b}
    - method: {type: RegularExpression, service: "a)|(b"}
    - method: {type: RegularExpression, service: ^(a|b)$}
    backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: filters}
spec:
  parentRefs: [{name: edge, sectionName: web}]
  rules:
  - name: twice
    matches: [{path: {value: /moved}}]
    filters:
    - {type: CORS, cors: {allowOrigins: ["*"]}}
    - {type: RequestRedirect, requestRedirect: {hostname: moved.test}}
  - name: twice
    matches: [{path: {value: /guarded}}]
    filters: [{type: ExternalAuth, externalAuth: {protocol: GRPC, backendRef: {name: web, port: 80}}}]
    backendRefs:
    - name: web
      port: 80
      filters: [{type: ExternalAuth, externalAuth: {protocol: GRPC, backendRef: {name: web, port: 80}}}]
