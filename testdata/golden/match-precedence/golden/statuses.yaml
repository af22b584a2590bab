- object: Gateway/default/edge
  status:
    conditions:
      - type: Accepted
        status: "True"
        observedGeneration: 3
        reason: Accepted
      - type: Programmed
        status: "True"
        observedGeneration: 3
        reason: Programmed
    listeners:
      - name: http
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
        attachedRoutes: 4
        conditions:
          - type: Accepted
            status: "True"
            observedGeneration: 3
            reason: Accepted
          - type: Conflicted
            status: "False"
            observedGeneration: 3
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            observedGeneration: 3
            reason: ResolvedRefs
          - type: Programmed
            status: "True"
            observedGeneration: 3
            reason: Programmed
- object: GatewayClass/xdskit
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: Accepted
- object: HTTPRoute/default/a-young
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
- object: HTTPRoute/default/b-young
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
- object: HTTPRoute/default/least-specific-first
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
            observedGeneration: 2
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            observedGeneration: 2
            reason: ResolvedRefs
- object: HTTPRoute/default/z-old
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
