- object: Gateway/default/edge
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: ListenersNotValid
        message: all listeners are accepted but named
      - type: Programmed
        status: "True"
        reason: Programmed
      - type: ResolvedRefs
        status: "True"
        reason: ResolvedRefs
    listeners:
      - name: tcp
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: TCPRoute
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
      - name: udp
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: UDPRoute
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
      - name: named
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: UDPRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: UnsupportedValue
            message: cannot be seen in TCP or UDP; remove it
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: cannot be seen in TCP or UDP; remove it
      - name: tls
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: TLSRoute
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
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: Accepted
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
- object: TCPRoute/default/dns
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
            message: 'Dropped Rule: spec.rules[1]: the first rule takes all the traffic; list these backends there'
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: udp
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NotAllowedByListeners
            message: no listener of Gateway/default/edge takes TCPRoutes from this namespace; change its protocol or allowedRoutes
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: TLSRoute/default/dns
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
- object: TLSRoute/default/mistyped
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
            message: 'spec.rules[0].backendRef: is not a known field; did you mean backendRefs?'
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: UDPRoute/default/dns
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: udp
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "False"
            reason: BackendNotFound
            message: 'spec.rules[0].backendRefs[1]: Service/default/dns has no port 853 for UDP; add one, or correct the number'
