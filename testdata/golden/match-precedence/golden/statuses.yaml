- object: Gateway/default/edge
  group: gateway.networking.k8s.io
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
      - type: ResolvedRefs
        status: "True"
        observedGeneration: 3
        reason: ResolvedRefs
    listeners:
      - name: http
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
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
- object: HTTPRoute/default/a-young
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
- object: HTTPRoute/default/b-young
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
- object: HTTPRoute/default/least-specific-first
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
            observedGeneration: 2
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            observedGeneration: 2
            reason: ResolvedRefs
- object: HTTPRoute/default/z-old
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
