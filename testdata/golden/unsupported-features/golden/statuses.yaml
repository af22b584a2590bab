- object: Gateway/default/edge
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: ListenersNotValid
        message: all listeners are accepted but mutual
      - type: Programmed
        status: "True"
        reason: Programmed
    listeners:
      - name: http
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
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
      - name: mutual
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: UnsupportedValue
            message: client certificates are not supported, so listener "mutual" does not serve; remove the validation to serve it without
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: client certificates are not supported, so listener "mutual" does not serve; remove the validation to serve it without
- object: HTTPRoute/default/shop
  status:
    parents:
      - parentRef:
          group: gateway.networking.k8s.io
          kind: Gateway
          name: edge
          sectionName: http
        controllerName: xdskit.dev/controller
        conditions:
          - type: Accepted
            status: "True"
            reason: Accepted
          - type: ResolvedRefs
            status: "False"
            reason: InvalidKind
            message: 'spec.rules[0].filters[0].extensionRef: filters of kind Login.example.com are not supported; remove it to serve the rule without'
