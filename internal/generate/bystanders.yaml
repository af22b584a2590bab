# Good objects of every family, on the gateways that generated objects use too.
{apiVersion: v1, kind: Service, metadata: {namespace: bystander, name: bystander}, spec: {clusterIP: 127.77.0.1, ports: [{name: http, port: 80}]}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {namespace: bystander, name: bystander, labels: {kubernetes.io/service-name: bystander}}
addressType: IPv4
ports: [{name: http, port: 8080}]
endpoints: [{addresses: [127.77.1.1]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {namespace: a, name: edge}
spec:
  gatewayClassName: ours
  allowedListeners: {namespaces: {from: All}}
  listeners:
    - {name: l1, port: 80, protocol: HTTP, allowedRoutes: &all {namespaces: {from: All}}}
    - {name: l2, port: 443, protocol: HTTPS, allowedRoutes: *all, tls: {certificateRefs: [{name: bystander}]}}
    - {name: l3, port: 8443, protocol: TLS, allowedRoutes: *all, tls: {mode: Passthrough}}
    - {name: l4, port: 53, protocol: TCP, allowedRoutes: *all}
    - {name: l5, port: 53, protocol: UDP, allowedRoutes: *all}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {namespace: bystander, name: bystander}
spec:
  parentRefs: [{namespace: a, name: edge}]
  hostnames: [bystander.invalid]
  rules: [{backendRefs: [{name: bystander, port: 80}]}]
---
apiVersion: networking.istio.io/v1
kind: Gateway
metadata: {namespace: a, name: edge}
spec:
  servers:
    - {hosts: ["*"], port: {number: 80, name: http, protocol: HTTP}}
    - {hosts: ["*"], port: {number: 443, name: tls, protocol: TLS}, tls: {mode: PASSTHROUGH}}
    - {hosts: ["*"], port: {number: 3306, name: tcp, protocol: TCP}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {namespace: bystander, name: bystander}
spec:
  hosts: [bystander]
  gateways: [mesh, a/edge]
  http: [{route: [{destination: {host: bystander}}]}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {namespace: bystander, name: bystander}
spec: {host: bystander, trafficPolicy: {loadBalancer: {simple: ROUND_ROBIN}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {namespace: bystander, name: bystander}
spec:
  ingressClassName: CLASS
  rules: [{host: bystander.invalid, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: bystander, port: {number: 80}}}}]}}]
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Ingress
metadata: {namespace: bystander, name: bystander, annotations: {networking.knative.dev/ingress.class: CLASS}}
spec:
  rules: [{hosts: [knative.bystander.invalid], http: {paths: [{splits: [{serviceName: bystander, servicePort: 80}]}]}}]
