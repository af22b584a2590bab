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
        status: "False"
        reason: ListenersNotResolved
        message: 'listener "other-kind": this listener cannot serve routes of kind "TCPRoute"; remove it'
    listeners:
      - name: same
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
      - name: all
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 3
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
      - name: selected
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
      - name: other-kind
        supportedKinds: []
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "False"
            reason: InvalidRouteKinds
            message: this listener cannot serve routes of kind "TCPRoute"; remove it
          - type: Programmed
            status: "True"
            reason: Programmed
- object: HTTPRoute/default/local
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          port: 80
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/default/refused
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: same
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NoMatchingListenerHostname
            message: no listener of Gateway/default/edge has any of the route's hostnames; change one side
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: other-kind
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NotAllowedByListeners
            message: no listener of Gateway/default/edge takes HTTPRoutes from this namespace; change its protocol or allowedRoutes
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: missing
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NoMatchingParent
            message: Gateway/default/edge has no listener with this sectionName and port; correct them
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: all
          port: 81
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NoMatchingParent
            message: Gateway/default/edge has no listener with this sectionName and port; correct them
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/private/unlabelled
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          namespace: default
          name: edge
          sectionName: all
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
          namespace: default
          name: edge
          sectionName: selected
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "False"
            reason: NotAllowedByListeners
            message: no listener of Gateway/default/edge takes HTTPRoutes from this namespace; change its protocol or allowedRoutes
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
- object: HTTPRoute/public/labelled
  group: gateway.networking.k8s.io
  status:
    parents:
      - parentRef:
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
