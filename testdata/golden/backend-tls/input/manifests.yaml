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
  tls: {backend: {clientCertificateRef: {name: shop-cert}}}
  listeners: [{name: web, port: 80, protocol: HTTP}]
---
# It may not use its certificate, so it must not reach the backends without.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: ungranted}
spec:
  gatewayClassName: xdskit
  tls: {backend: {clientCertificateRef: {name: private-cert, namespace: certs}}}
  listeners: [{name: web, port: 80, protocol: HTTP}]
---
apiVersion: v1
kind: Service
metadata: {name: vault}
spec:
  ports: [{name: api, port: 443, appProtocol: https}, {name: admin, port: 8443}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: vault}
spec:
  parentRefs: [{name: edge}, {name: ungranted}]
  rules: [{backendRefs: [{name: vault, port: 443}, {name: vault, port: 8443}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: a-whole}
spec:
  targetRefs: [{group: "", kind: Service, name: vault}]
  validation: {hostname: whole.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: b-loser}
spec:
  targetRefs: [{group: "", kind: Service, name: vault}]
  validation: {hostname: loser.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: c-one-port}
spec:
  targetRefs: [{group: "", kind: Service, name: vault, sectionName: admin}]
  validation: {hostname: admin.test, wellKnownCACertificates: System}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: d-no-port}
spec:
  targetRefs: [{group: "", kind: Service, name: vault, sectionName: admn}]
  validation: {hostname: admin.test, wellKnownCACertificates: System}
