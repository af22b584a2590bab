- object: Gateway/default/edge
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "True"
        reason: ListenersNotValid
        message: all listeners are accepted but twin-a, twin-b, plain, secure, unknown-protocol, bad-hostname
      - type: Programmed
        status: "True"
        reason: Programmed
      - type: ResolvedRefs
        status: "False"
        reason: ListenersNotResolved
        message: 'listener "malformed-secret": Secret/default/malformed cannot be served: there is no PEM certificate'
    listeners:
      - name: sound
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
      - name: twin-a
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
            message: another listener has port 81 and the same hostname, so this one does not serve; change or remove one
          - type: Conflicted
            status: "True"
            reason: HostnameConflict
            message: another listener has port 81 and the same hostname, so this one does not serve; change or remove one
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: another listener has port 81 and the same hostname, so this one does not serve; change or remove one
      - name: twin-b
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
            message: another listener has port 81 and the same hostname, so this one does not serve; change or remove one
          - type: Conflicted
            status: "True"
            reason: HostnameConflict
            message: another listener has port 81 and the same hostname, so this one does not serve; change or remove one
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: another listener has port 81 and the same hostname, so this one does not serve; change or remove one
      - name: plain
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: ProtocolConflict
            message: port 82 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
          - type: Conflicted
            status: "True"
            reason: ProtocolConflict
            message: port 82 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: port 82 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
      - name: secure
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: ProtocolConflict
            message: port 82 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
          - type: Conflicted
            status: "True"
            reason: ProtocolConflict
            message: port 82 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: port 82 has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; move one kind to another port
      - name: unknown-protocol
        supportedKinds: []
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: UnsupportedProtocol
            message: the protocol "example.com/quic" is not supported; use HTTP, HTTPS, TLS, TCP or UDP
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: the protocol "example.com/quic" is not supported; use HTTP, HTTPS, TLS, TCP or UDP
      - name: bad-hostname
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: UnsupportedValue
            message: '"shop.*.test" is not a host name; use letters, digits, ''-'' and ''.'', with no port or scheme, and "*." only at the start'
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: '"shop.*.test" is not a host name; use letters, digits, ''-'' and ''.'', with no port or scheme, and "*." only at the start'
      - name: malformed-secret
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
            status: "False"
            reason: InvalidCertificateRef
            message: 'Secret/default/malformed cannot be served: there is no PEM certificate'
          - type: Programmed
            status: "False"
            reason: Invalid
            message: 'Secret/default/malformed cannot be served: there is no PEM certificate'
      - name: wrong-kind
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
            status: "False"
            reason: InvalidCertificateRef
            message: kind ConfigMap cannot supply a certificate; name a Secret
          - type: Programmed
            status: "False"
            reason: Invalid
            message: kind ConfigMap cannot supply a certificate; name a Secret
- object: Gateway/default/none-valid
  group: gateway.networking.k8s.io
  status:
    conditions:
      - type: Accepted
        status: "False"
        reason: ListenersNotValid
        message: no listener is accepted
      - type: Programmed
        status: "False"
        reason: Invalid
        message: no listener can serve
      - type: ResolvedRefs
        status: "True"
        reason: ResolvedRefs
    listeners:
      - name: only
        supportedKinds:
          - group: gateway.networking.k8s.io
            kind: HTTPRoute
          - group: gateway.networking.k8s.io
            kind: GRPCRoute
        attachedRoutes: 0
        conditions:
          - type: Accepted
            status: "False"
            reason: UnsupportedValue
            message: 70000 is not a port; use 1 to 65535
          - type: Conflicted
            status: "False"
            reason: NoConflicts
          - type: ResolvedRefs
            status: "True"
            reason: ResolvedRefs
          - type: Programmed
            status: "False"
            reason: Invalid
            message: 70000 is not a port; use 1 to 65535
