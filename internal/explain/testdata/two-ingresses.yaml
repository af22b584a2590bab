apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  rules:
    - {host: plain.test, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Ingress
metadata: {name: web, annotations: {networking.knative.dev/ingress.class: nginx}}
spec:
  rules:
    - hosts: [knative.test]
      visibility: ExternalIP
      http:
        paths: [{splits: [{serviceName: web, serviceNamespace: default, servicePort: 80, percent: 100}]}]
