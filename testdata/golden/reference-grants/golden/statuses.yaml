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
        status: "False"
        reason: ListenersNotResolved
        message: 'listener "refused": Secret/certs/private-cert is in another namespace; add a ReferenceGrant there for kind Gateway from namespace default'
    listeners:
      - name: granted
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 2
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
      - name: refused
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 2
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "False"
            reason: RefNotPermitted
            message: Secret/certs/private-cert is in another namespace; add a ReferenceGrant there for kind Gateway from namespace default
          - type: Programmed
            status: "False"
            reason: Invalid
            message: Secret/certs/private-cert is in another namespace; add a ReferenceGrant there for kind Gateway from namespace default
- object: HTTPRoute/default/granted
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
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/refused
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
            reason: RefNotPermitted
            message: 'spec.rules[0].backendRefs[0]: Service/closed/web is in another namespace; add a ReferenceGrant there for kind HTTPRoute from namespace default'
