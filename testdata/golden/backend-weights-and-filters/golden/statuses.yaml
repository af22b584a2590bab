- object: Gateway/default/edge
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: Accepted
      - type: Programmed
        status: "True"
        reason: Programmed
      - type: ResolvedRefs
        status: "True"
        reason: ResolvedRefs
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
- object: HTTPRoute/default/shop
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "False"
            reason: BackendNotFound
            message: 'spec.rules[0].backendRefs[1]: Service/default/missing is not found; add it, or correct the name'
