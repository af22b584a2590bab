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
    attachedListenerSets: 1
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
- object: HTTPRoute/default/team
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: ListenerSet
          name: older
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
          kind: ListenerSet
          namespace: other
          name: outsider
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NoMatchingParent
            message: ListenerSet/other/outsider is not allowed by its Gateway; change that one's allowedListeners
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: taken
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NoMatchingParent
            message: Gateway/default/edge has no listener with this sectionName and port; correct them
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: ListenerSet/default/newer
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "False"
        reason: ListenersNotValid
        message: no listener is valid
      - type: Programmed
        status: "False"
        reason: ListenersNotValid
        message: no listener is valid
    listeners:
      - name: web
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: HostnameConflict
            message: another listener has port 80 and the same hostname, so this one does not serve; change or remove one
          - type: Conflicted
            status: "True"
            reason: HostnameConflict
            message: another listener has port 80 and the same hostname, so this one does not serve; change or remove one
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: HostnameConflict
            message: another listener has port 80 and the same hostname, so this one does not serve; change or remove one
      - name: raw
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: TCPRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: ProtocolConflict
            message: port 80 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
          - type: Conflicted
            status: "True"
            reason: ProtocolConflict
            message: port 80 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: ProtocolConflict
            message: port 80 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
- object: ListenerSet/default/older
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: ListenersNotValid
        message: some of its listeners are not valid
      - type: Programmed
        status: "True"
        reason: Programmed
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
      - name: taken
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 1
        conditions:
          - type: Accepted
            status: "False"
            reason: HostnameConflict
            message: another listener has port 80 and the same hostname, so this one does not serve; change or remove one
          - type: Conflicted
            status: "True"
            reason: HostnameConflict
            message: another listener has port 80 and the same hostname, so this one does not serve; change or remove one
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: HostnameConflict
            message: another listener has port 80 and the same hostname, so this one does not serve; change or remove one
- object: ListenerSet/other/outsider
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "False"
        reason: NotAllowed
        message: the Gateway's allowedListeners do not select this namespace
      - type: Programmed
        status: "False"
        reason: NotAllowed
        message: the Gateway's allowedListeners do not select this namespace
