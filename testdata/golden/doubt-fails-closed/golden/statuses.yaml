- object: BackendTLSPolicy/default/secure
  group: gateway.networking.k8s.io
  status:
    ancestors:
      - ancestorRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          namespace: default
          name: edge
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: Gateway/default/edge
  group: gateway.networking.k8s.io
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
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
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
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "False"
        reason: InvalidParameters
        message: parameters of kind Settings are not supported
    supportedFeatures:
      - name: BackendTLSPolicy
      - name: BackendTLSPolicySANValidation
      - name: GRPCRoute
      - name: GRPCRouteNamedRouteRule
      - name: Gateway
      - name: GatewayAddressEmpty
      - name: GatewayBackendClientCertificate
      - name: GatewayFrontendClientCertificateValidation
      - name: GatewayFrontendClientCertificateValidationInsecureFallback
      - name: GatewayHTTPListenerIsolation
      - name: GatewayHTTPSListenerDetectMisdirectedRequests
      - name: GatewayPort8080
      - name: GatewayStaticAddresses
      - name: HTTPRoute
      - name: HTTPRoute303RedirectStatusCode
      - name: HTTPRoute307RedirectStatusCode
      - name: HTTPRoute308RedirectStatusCode
      - name: HTTPRouteBackendProtocolH2C
      - name: HTTPRouteBackendProtocolWebSocket
      - name: HTTPRouteBackendRequestHeaderModification
      - name: HTTPRouteBackendTimeout
      - name: HTTPRouteCORS
      - name: HTTPRouteDestinationPortMatching
      - name: HTTPRouteHostRewrite
      - name: HTTPRouteMethodMatching
      - name: HTTPRouteNamedRouteRule
      - name: HTTPRouteParentRefPort
      - name: HTTPRoutePathRedirect
      - name: HTTPRoutePathRewrite
      - name: HTTPRoutePortRedirect
      - name: HTTPRouteQueryParamMatching
      - name: HTTPRouteRequestMirror
      - name: HTTPRouteRequestMultipleMirrors
      - name: HTTPRouteRequestPercentageMirror
      - name: HTTPRouteRequestTimeout
      - name: HTTPRouteResponseHeaderModification
      - name: HTTPRouteRetry
      - name: HTTPRouteRetryBackendTimeout
      - name: HTTPRouteRetryConnectionError
      - name: HTTPRouteSchemeRedirect
      - name: ListenerSet
      - name: ReferenceGrant
      - name: TCPRoute
      - name: TLSRoute
      - name: TLSRouteModeMixed
      - name: TLSRouteModeTerminate
      - name: UDPRoute
- object: HTTPRoute/default/backends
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
            message: 'spec.rules[1].backendRefs[0]: Service/default/web has no port 81; use 80'
- object: HTTPRoute/default/mistyped-filters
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
            message: 'spec.rules[0].filter: is not a known field; did you mean filters?'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/old-policy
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
- object: HTTPRoute/default/only-backend-has-a-bad-filter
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
            message: 'spec.rules[0].backendRefs[0].filters[0].requestHeaderModifier.remove[0]: the Host header cannot be edited as a header; rewrite the hostname instead'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/unknown-in-spec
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
            message: 'spec.futureField: is not a known field; those here are hostnames, parentRefs, rules, useDefaultGateways'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
