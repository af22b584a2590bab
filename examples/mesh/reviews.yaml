# Two versions of a service. A tester gets the new one, and so does one request in ten.
apiVersion: v1
kind: Service
metadata: {name: reviews}
spec:
  clusterIP: 127.96.0.1
  ports: [{name: http, port: 9080}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: reviews, labels: {kubernetes.io/service-name: reviews}}
addressType: IPv4
ports: [{name: http, port: 3000}]
endpoints:
- {addresses: [127.0.0.11], targetRef: {kind: Pod, name: reviews-v1}}
- {addresses: [127.0.0.12], targetRef: {kind: Pod, name: reviews-v2}}
---
apiVersion: v1
kind: Pod
metadata: {name: reviews-v1, labels: {version: v1}}
---
apiVersion: v1
kind: Pod
metadata: {name: reviews-v2, labels: {version: v2}}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: reviews}
spec:
  host: reviews
  subsets:
  - {name: v1, labels: {version: v1}}
  - {name: v2, labels: {version: v2}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: reviews}
spec:
  hosts: [reviews]
  http:
  - match: [{headers: {x-user: {exact: tester}}}]
    route: [{destination: {host: reviews, subset: v2}}]
  - route:
    - {destination: {host: reviews, subset: v1}, weight: 90}
    - {destination: {host: reviews, subset: v2}, weight: 10}
