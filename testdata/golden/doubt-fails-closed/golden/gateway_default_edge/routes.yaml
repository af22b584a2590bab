- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/backends/rule/1
          match:
            path_separated_prefix: /redirect-on-invalid-backend
          direct_response:
            status: 500
        - name: HTTPRoute/default/backends/rule/2
          match:
            path_separated_prefix: /bad-filter-without-a-share
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/backends/rule/0
          match:
            path_separated_prefix: /resolved-but-needs-tls
          route:
            cluster: outbound|80||secure.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/unknown-in-spec/rule/0
          match:
            path_separated_prefix: /unknown-in-spec
          direct_response:
            status: 500
        - name: HTTPRoute/default/old-policy/rule/0
          match:
            path_separated_prefix: /old-policy
          route:
            cluster: outbound|80||old.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/only-backend-has-a-bad-filter/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
    - name: admin.test
      domains:
        - admin.test
        - admin.test.
      routes:
        - name: HTTPRoute/default/mistyped-filters/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
  ignore_port_in_host_matching: true
