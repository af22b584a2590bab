- object: Gateway/default/edge
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: ListenersNotValid
        message: all listeners are accepted but mutual
      - type: Programmed
        status: "True"
        reason: Programmed
      - type: ResolvedRefs
        status: "False"
        reason: ListenersNotResolved
        message: 'listener "mutual": ConfigMap/default/ca is not found; add it, or correct the name'
    listeners:
      - name: http
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 1
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "True"
            reason: Programmed
      - name: mutual
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: NoValidCACertificate
            message: ConfigMap/default/ca is not found; add it, or correct the name
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "False"
            reason: InvalidCACertificateRef
            message: ConfigMap/default/ca is not found; add it, or correct the name
          - type: Programmed
            status: "False"
            reason: Invalid
            message: ConfigMap/default/ca is not found; add it, or correct the name
- object: HTTPRoute/default/shop
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: http
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "False"
            reason: InvalidKind
            message: 'spec.rules[0].filters[0].extensionRef: filters of kind Login.example.com are not supported; remove it to serve the rule without'
