- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: GRPCRoute/default/anchors/rule/0/match/3
          match:
            safe_regex:
              regex: /(?:(a|b))/(?:[^/]+)
            headers:
              - name: content-type
                string_match:
                  prefix: application/grpc
          route:
            cluster: outbound|80|~5031f3a8202958d8|web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/filters/rule/1
          match:
            path_separated_prefix: /guarded
          direct_response:
            status: 500
        - name: HTTPRoute/default/filters/rule/0
          match:
            path_separated_prefix: /moved
          redirect:
            host_redirect: moved.test
            response_code: FOUND
          typed_per_filter_config:
            envoy.filters.http.cors:
              '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.CorsPolicy
              allow_origin_string_match:
                - exact: '*'
              max_age: "5"
              allow_credentials: false
              forward_not_matching_preflights: false
  ignore_port_in_host_matching: true
