# Where a field may have held traffic back and cannot be honoured, that traffic is not served.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: xdskit}
spec:
  controllerName: xdskit.dev/controller
  parametersRef: {group: example.com, kind: Settings, name: all}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  addresses: [{value: not an address}]
  tsl: {frontend: {default: {validation: {caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]}}}}
  listeners:
  - {name: http, port: 80, protocol: HTTP}
  - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: assumed}]}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web, labels: {kubernetes.io/service-name: web}}
addressType: IPv4
ports: [{port: 8080}]
endpoints:
- {addresses: [127.0.1.1]}
- {addresses: [127.0.1.2], conditions: {ready: "false"}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: secure}
spec:
  targetRefs: [{group: "", kind: Service, name: secure}]
  validation: {hostname: secure.example.com, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: backends}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{path: {value: /resolved-but-needs-tls}}]
    backendRefs: [{name: secure, port: 80}]
  - matches: [{path: {value: /redirect-on-invalid-backend}}]
    backendRefs: [{name: web, port: 81, filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]
  - matches: [{path: {value: /bad-filter-without-a-share}}]
    backendRefs: [{name: web, port: 80}, {name: web, port: 80, weight: 0, filters: [{type: CORS, cors: {}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: only-backend-has-a-bad-filter}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs: [{name: web, port: 80, filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: [Host]}}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: unknown-in-spec}
spec:
  parentRefs: [{name: edge}]
  futureField: 1
  rules: [{matches: [{path: {value: /unknown-in-spec}}], backendRefs: [{name: web, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: mistyped-filters}
spec:
  parentRefs: [{name: edge}]
  hostnames: [admin.test]
  rules: [{filter: [{type: ExternalAuth}], backendRefs: [{name: web, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendTLSPolicy
metadata: {name: old-form}
spec:
  targetRef: {group: "", kind: Service, name: old}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: old-policy}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [{path: {value: /old-policy}}], backendRefs: [{name: old, port: 80}]}]
---
apiVersion: gateway.example.com/v1
kind: SecurityPolicy
metadata: {name: by-labels}
spec:
  targetSelectors: [{kind: HTTPRoute, matchLabels: {guarded: "true"}}]
---
apiVersion: v1
kind: EndpointSlice
metadata: {name: wrong-group}
