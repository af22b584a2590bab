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
  listeners:
  - {name: tcp, port: 53, protocol: TCP}
  - {name: udp, port: 53, protocol: UDP}
  - {name: named, port: 54, protocol: UDP, hostname: dns.test}
  - {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}
---
apiVersion: v1
kind: Service
metadata: {name: dns}
spec:
  ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}, {name: tls, port: 853, appProtocol: tls}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TCPRoute
metadata: {name: dns}
spec:
  parentRefs: [{name: edge}, {name: edge, sectionName: udp}]
  rules: [{backendRefs: [{name: dns, port: 53}]}, {backendRefs: [{name: dns, port: 853}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: dns}
spec:
  parentRefs: [{name: edge, sectionName: udp}]
  rules: [{backendRefs: [{name: dns, port: 53, weight: 3}, {name: dns, port: 853}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: dns}
spec:
  parentRefs: [{name: edge}]
  hostnames: ["*.dns.test"]
  rules: [{backendRefs: [{name: dns, port: 853}]}]
---
# It keeps its name from the wildcard, and rejects its connections.
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: mistyped}
spec:
  parentRefs: [{name: edge}]
  hostnames: [private.dns.test]
  rules: [{backendRef: [{name: dns, port: 853}]}]
