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
- object: HTTPRoute/default/bad-hostname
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
            status: "False"
            reason: UnsupportedValue
            message: 'spec.hostnames[0]: "shop.test:80" is not a host name; use letters, digits, ''-'' and ''.'', with no port or scheme, and "*." only at the start'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/partly-invalid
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
          - type: PartiallyInvalid
            status: "True"
            reason: UnsupportedValue
            message: 'Dropped Rule: spec.rules[0].matches[0].path.value: is not an RE2 regular expression: missing closing ): "/("; spec.rules[1].filters[0].requestHeaderModifier.set[0].name: the Host header cannot be edited as a header; rewrite the hostname instead; spec.rules[2].timeouts.request: "1.5s" is not a duration; write whole numbers with h, m, s or ms, such as 1m30s; spec.rules[3].filters: a prefix can be replaced only with a prefix match'
- object: HTTPRoute/default/wholly-invalid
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
            status: "False"
            reason: UnsupportedValue
            message: 'spec.rules[0].filters[0].requestRedirect.statusCode: must be 301, 302, 303, 307 or 308'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
