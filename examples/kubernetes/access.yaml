apiVersion: v1
kind: Namespace
metadata:
  name: xdskit-system
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: xdskit, namespace: xdskit-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: xdskit}
rules:
# What is translated. Remove a family that you do not use: a kind that may not be read is logged and left out.
- apiGroups: [""]
  resources: [namespaces, services, endpoints, secrets, configmaps, pods, nodes]
  verbs: [list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch]
- apiGroups: [networking.k8s.io, networking.internal.knative.dev]
  resources: [ingresses, ingressclasses]
  verbs: [list, watch]
- apiGroups: [multicluster.x-k8s.io]
  resources: [serviceimports]
  verbs: [list, watch]
# Every kind of these groups shapes traffic, so one that is not carried out is read to be reported.
- apiGroups:
  - gateway.networking.k8s.io
  - gateway.networking.x-k8s.io
  - networking.istio.io
  - security.istio.io
  - extensions.istio.io
  - telemetry.istio.io
  - networking.higress.io
  - extensions.higress.io
  resources: ["*"]
  verbs: [list, watch]
# To notice a kind that is installed later.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list, watch]
# Statuses, and nothing else of an object.
- apiGroups: [gateway.networking.k8s.io]
  resources:
  - gatewayclasses/status
  - gateways/status
  - listenersets/status
  - httproutes/status
  - grpcroutes/status
  - tlsroutes/status
  - tcproutes/status
  - udproutes/status
  - backendtlspolicies/status
  verbs: [get, patch]
- apiGroups: [gateway.networking.x-k8s.io]
  resources: [xbackendtrafficpolicies/status]
  verbs: [get, patch]
- apiGroups: [networking.k8s.io, networking.internal.knative.dev]
  resources: [ingresses/status]
  verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: xdskit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: xdskit}
subjects: [{kind: ServiceAccount, name: xdskit, namespace: xdskit-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: xdskit, namespace: xdskit-system}
rules:
# The leader's Lease, and one for each replica.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: xdskit, namespace: xdskit-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: xdskit}
subjects: [{kind: ServiceAccount, name: xdskit, namespace: xdskit-system}]
