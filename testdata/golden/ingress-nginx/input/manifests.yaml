# The names and bytes of an ingress proxy: TLS on a shared table, a cluster with a route's own
# settings, a canary, a limit, a closed path, and a Knative Ingress beside them.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/upstream-hash-by: $http_x_user
    nginx.ingress.kubernetes.io/limit-rps: "10"
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: shop}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-next
  annotations:
    nginx.ingress.kubernetes.io/canary: "true"
    nginx.ingress.kubernetes.io/canary-weight: "10"
spec:
  ingressClassName: nginx
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web-next, port: {number: 80}}}}
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: admin
  annotations:
    kubernetes.io/ingress.class: nginx
    nginx.ingress.kubernetes.io/whitelist-source-rang: 10.0.0.0/8
spec:
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /admin, backend: {serviceName: admin, servicePort: 80}}
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Ingress
metadata:
  name: hello
  annotations: {networking.knative.dev/ingress.class: nginx}
spec:
  rules:
  - hosts: [hello.example.com]
    http:
      paths:
      - splits: [{serviceName: hello, serviceNamespace: default, servicePort: 80}]
