- object: BackendTLSPolicy/default/a-whole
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
      - ancestorRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          namespace: default
          name: ungranted
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: BackendTLSPolicy/default/b-loser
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
            status: "False"
            reason: Conflicted
            message: BackendTLSPolicy/default/a-whole has this target too, and wins it; remove one
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
      - ancestorRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          namespace: default
          name: ungranted
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: Conflicted
            message: BackendTLSPolicy/default/a-whole has this target too, and wins it; remove one
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: BackendTLSPolicy/default/c-one-port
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
      - ancestorRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          namespace: default
          name: ungranted
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: BackendTLSPolicy/default/d-no-port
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
            status: "False"
            reason: TargetNotFound
            message: Service/default/vault has no port named "admn"; correct the name
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
      - ancestorRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          namespace: default
          name: ungranted
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: TargetNotFound
            message: Service/default/vault has no port named "admn"; correct the name
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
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
- object: Gateway/default/ungranted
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
        reason: RefNotPermitted
        message: Secret/certs/private-cert is in another namespace; add a ReferenceGrant there for kind Gateway from namespace default
    listeners:
      - name: web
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
- object: HTTPRoute/default/vault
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
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: ungranted
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
