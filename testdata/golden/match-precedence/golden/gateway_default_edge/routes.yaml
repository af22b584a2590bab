- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/least-specific-first/rule/1/match/6
          match:
            path: /api
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/least-specific-first/rule/1/match/5
          match:
            safe_regex:
              regex: /api/[0-9]+
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/least-specific-first/rule/1/match/4
          match:
            path_separated_prefix: /api/~v2
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/z-old/rule/0
          match:
            path_separated_prefix: /same
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/a-young/rule/0
          match:
            path_separated_prefix: /same
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/b-young/rule/0
          match:
            path_separated_prefix: /same
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/least-specific-first/rule/1/match/3
          match:
            path_separated_prefix: /api
            headers:
              - name: :method
                string_match:
                  exact: POST
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/least-specific-first/rule/1/match/2
          match:
            path_separated_prefix: /api
            headers:
              - name: x-env
                string_match:
                  exact: canary
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/least-specific-first/rule/1/match/1
          match:
            path_separated_prefix: /api
            query_parameters:
              - name: v
                string_match:
                  exact: "1"
              - name: V
                string_match:
                  safe_regex:
                    regex: '[0-9]+'
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/least-specific-first/rule/1
          match:
            path_separated_prefix: /api
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 2s
        - name: HTTPRoute/default/least-specific-first/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
  ignore_port_in_host_matching: true
