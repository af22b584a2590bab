apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: xdskit}
spec: {controllerName: xdskit.dev/controller}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: xdskit, namespace: xdskit-system}
spec:
  replicas: 2
  selector: {matchLabels: {app: xdskit}}
  template:
    metadata: {labels: {app: xdskit}}
    spec:
      serviceAccountName: xdskit
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: xdskit}}
      containers:
      - name: xdskit
        image: xdskit:example
        args:
        - serve
        - --in-cluster
        - --listen=:18000
        - --metrics-listen=:9090
        - --tls-cert=/tls/tls.crt
        - --tls-key=/tls/tls.key
        - --client-ca=/tls/ca.crt
        - --client-identity=spiffe://xdskit/gateway/{namespace}/{name}
        ports:
        - {name: xds, containerPort: 18000}
        - {name: metrics, containerPort: 9090}
        readinessProbe: {httpGet: {path: /readyz, port: metrics}, periodSeconds: 2}
        livenessProbe: {httpGet: {path: /healthz, port: metrics}}
        resources: {requests: {cpu: 100m, memory: 256Mi}}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts: [{name: tls, mountPath: /tls, readOnly: true}]
      volumes: [{name: tls, secret: {secretName: xdskit-tls}}]
---
apiVersion: v1
kind: Service
metadata: {name: xdskit, namespace: xdskit-system}
spec:
  selector: {app: xdskit}
  ports: [{name: xds, port: 18000}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: xdskit, namespace: xdskit-system}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: xdskit}}
