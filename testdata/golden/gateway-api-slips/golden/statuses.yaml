- object: GRPCRoute/default/anchors
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: web
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: PartiallyInvalid
            status: "True"
            reason: UnsupportedValue
            message: 'Dropped Rule: spec.rules[0].matches[0].method.service: always matches the whole name; remove any ^ or $ within it, and end each \Q; spec.rules[0].matches[1].method.method: always matches the whole name; remove any ^ or $ within it, and end each \Q; spec.rules[0].matches[2].method.service: is not an RE2 regular expression: unexpected ): "a)|(b"'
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
      - name: web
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
      - name: ended
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: TLSRoute
          - group: gateway.networking.k8s.io
            kind: TCPRoute
        attachedRoutes: 0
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
- object: HTTPRoute/default/filters
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: web
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: PartiallyInvalid
            status: "True"
            reason: UnsupportedValue
            message: 'Dropped Rule: spec.rules[1].backendRefs: a rule and its backend cannot both have ExternalAuth; remove one'
