apiVersion: v1
kind: Namespace
metadata:
  name: infra
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: xdskit
  listeners:
  - name: http
    protocol: HTTP
    port: 8080
    allowedRoutes: {namespaces: {from: All}}
---
apiVersion: v1
kind: Service
metadata:
  name: edge
  namespace: infra
  # This makes the Service's address the Gateway's.
  labels: {gateway.networking.k8s.io/gateway-name: edge}
spec:
  type: LoadBalancer
  selector: {app: edge}
  ports: [{name: http, port: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge, namespace: infra}
spec:
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: envoy
        image: envoyproxy/envoy:distroless-v1.40.0
        args: [-c, /bootstrap/envoy.json, --disable-hot-restart]
        ports: [{name: http, containerPort: 8080}]
        readinessProbe: {tcpSocket: {port: http}, periodSeconds: 2}
        resources: {requests: {cpu: 100m, memory: 64Mi}}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: bootstrap, mountPath: /bootstrap, readOnly: true}
        - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
      - {name: bootstrap, configMap: {name: edge-bootstrap}}
      - {name: tls, secret: {secretName: edge-xds}}
