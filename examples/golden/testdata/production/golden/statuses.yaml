- object: Gateway/shop/edge
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: Accepted
      - type: Programmed
        status: "True"
        reason: Programmed
    listeners:
      - name: https
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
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
- object: GatewayClass/xdskit
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: Accepted
- object: HTTPRoute/shop/shop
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
            status: "True"
            reason: ResolvedRefs
