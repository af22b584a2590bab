- object: Gateway/shop/edge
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
      - name: https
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
- object: HTTPRoute/shop/shop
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
