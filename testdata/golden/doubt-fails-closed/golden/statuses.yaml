- object: Gateway/default/edge
  status:
    conditions:
      - type: Accepted
        status: "False"
        reason: Invalid
        message: '"not an address" is not an IP address without a zone'
      - type: Programmed
        status: "False"
        reason: Invalid
        message: '"not an address" is not an IP address without a zone'
    listeners:
      - name: http
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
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
            status: "False"
            reason: Invalid
            message: '"not an address" is not an IP address without a zone'
      - name: https
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
        attachedRoutes: 2
        conditions:
          - type: Accepted
            status: "False"
            reason: UnsupportedValue
            message: a field that may ask for client certificates cannot be read
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: a field that may ask for client certificates cannot be read
- object: GatewayClass/xdskit
  status:
    conditions:
      - type: Accepted
        status: "False"
        reason: InvalidParameters
        message: parameters of kind Settings are not supported
- object: HTTPRoute/default/backends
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
            reason: UnsupportedProtocol
            message: 'spec.rules[0].backendRefs[0]: BackendTLSPolicy/default/secure asks for TLS to this backend, which is not supported; remove it to send plain text'
- object: HTTPRoute/default/mistyped-filters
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
            message: 'spec.rules[0].filter: is not a known field; did you mean filters?'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/old-policy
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
            reason: UnsupportedProtocol
            message: 'spec.rules[0].backendRefs[0]: BackendTLSPolicy/default/old-form asks for TLS to this backend, which is not supported; remove it to send plain text'
- object: HTTPRoute/default/only-backend-has-a-bad-filter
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
            message: 'spec.rules[0].backendRefs[0].filters[0].requestHeaderModifier.remove[0]: the Host header cannot be edited as a header; rewrite the hostname instead'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/unknown-in-spec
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
            message: 'spec.futureField: is not a known field; those here are hostnames, parentRefs, rules, useDefaultGateways'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
