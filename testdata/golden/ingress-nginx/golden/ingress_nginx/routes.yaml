- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: IngressClass//nginx/rule/0/host/healthz
          match:
            path: /healthz
            headers:
              - name: k-network-probe
                present_match: true
                invert_match: true
          direct_response:
            status: 200
        - name: IngressClass//nginx/rule/0/host/no-match
          match:
            prefix: /
          direct_response:
            status: 404
    - name: hello.example.com
      domains:
        - hello.example.com
        - hello.example.com.
      routes:
        - name: KnativeIngress/default/hello/rule/0/probe
          match:
            prefix: /
            headers:
              - name: k-network-hash
                string_match:
                  exact: override
          route:
            cluster: outbound|80||hello.default.svc.cluster.local
            timeout: 0s
            idle_timeout: 0s
          typed_per_filter_config:
            xdskit.body:
              '@type': type.googleapis.com/envoy.config.route.v3.FilterConfig
              disabled: true
          request_headers_to_add:
            - header:
                key: K-Network-Hash
                value: d2fb7db6d5acb0c23eec8d59805e846c87e8eacf7d66676576162bd749020e79
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
        - name: KnativeIngress/default/hello/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||hello.default.svc.cluster.local
            timeout: 0s
            idle_timeout: 0s
          typed_per_filter_config:
            xdskit.body:
              '@type': type.googleapis.com/envoy.config.route.v3.FilterConfig
              disabled: true
    - name: shop.example.com
      domains:
        - shop.example.com
        - shop.example.com.
      routes:
        - name: Ingress/default/shop/rule/0/host/dot-segments
          match:
            safe_regex:
              regex: .*(?:%2[fF]\.\.?(?:/|%2[fF]|$)|/\.\.?%2[fF]).*
          direct_response:
            status: 400
        - name: Ingress/default/admin/rule/0
          match:
            safe_regex:
              regex: (?:(?:/|%2[fF])+)admin.*
          direct_response:
            status: 503
        - name: Ingress/default/shop/rule/0
          match:
            prefix: /
          redirect:
            scheme_redirect: https
            host_redirect: shop.example.com
            regex_rewrite:
              pattern:
                regex: ^(.+)/$
              substitution: \1
            response_code: PERMANENT_REDIRECT
        - name: Ingress/default/shop/rule/0/host/no-match
          match:
            prefix: /
          direct_response:
            status: 404
  internal_only_headers:
    - x-xdskit-error-page
  response_headers_to_add:
    - header:
        key: server
        value: envoy
      append_action: ADD_IF_ABSENT
  request_headers_to_add:
    - header:
        key: x-real-ip
        value: '%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-scheme
        value: '%REQ(x-forwarded-proto)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-scheme
        value: '%REQ(x-forwarded-proto)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-original-forwarded-for
        value: '%REQ(x-forwarded-for)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-for
        value: '%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-host
        value: '%REQ(:authority)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-port
        value: "80"
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
  request_headers_to_remove:
    - proxy
  most_specific_header_mutations_wins: true
  ignore_port_in_host_matching: true
  typed_per_filter_config:
    xdskit.body:
      '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfigPerRoute
      filter_chain:
        filters:
          - name: wrapped
            typed_config:
              '@type': type.googleapis.com/envoy.extensions.filters.http.body_size_limit.v3.BodySizeLimit
              max_request_bytes: "1048576"
- name: http/8090
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
    - name: hello.example.com
      domains:
        - hello.example.com
        - hello.example.com.
      routes:
        - name: KnativeIngress/default/hello/rule/0/probe
          match:
            prefix: /
            headers:
              - name: k-network-hash
                string_match:
                  exact: override
          route:
            cluster: outbound|80||hello.default.svc.cluster.local
            timeout: 0s
            idle_timeout: 0s
          typed_per_filter_config:
            xdskit.body:
              '@type': type.googleapis.com/envoy.config.route.v3.FilterConfig
              disabled: true
          request_headers_to_add:
            - header:
                key: K-Network-Hash
                value: d2fb7db6d5acb0c23eec8d59805e846c87e8eacf7d66676576162bd749020e79
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
        - name: KnativeIngress/default/hello/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||hello.default.svc.cluster.local
            timeout: 0s
            idle_timeout: 0s
          typed_per_filter_config:
            xdskit.body:
              '@type': type.googleapis.com/envoy.config.route.v3.FilterConfig
              disabled: true
  internal_only_headers:
    - x-xdskit-error-page
  most_specific_header_mutations_wins: true
  ignore_port_in_host_matching: true
- name: https/443/*
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: IngressClass//nginx/rule/0/host/healthz
          match:
            path: /healthz
            headers:
              - name: k-network-probe
                present_match: true
                invert_match: true
          direct_response:
            status: 200
          response_headers_to_add:
            - header:
                key: strict-transport-security
                value: max-age=31536000; includeSubDomains
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
        - name: IngressClass//nginx/rule/0/host/no-match
          match:
            prefix: /
          direct_response:
            status: 404
          response_headers_to_add:
            - header:
                key: strict-transport-security
                value: max-age=31536000; includeSubDomains
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - name: shop.example.com
      domains:
        - shop.example.com
        - shop.example.com.
      routes:
        - name: Ingress/default/shop/rule/0/host/dot-segments
          match:
            safe_regex:
              regex: .*(?:%2[fF]\.\.?(?:/|%2[fF]|$)|/\.\.?%2[fF]).*
          direct_response:
            status: 400
          response_headers_to_add:
            - header:
                key: strict-transport-security
                value: max-age=31536000; includeSubDomains
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
        - name: Ingress/default/admin/rule/0
          match:
            safe_regex:
              regex: (?:(?:/|%2[fF])+)admin.*
          direct_response:
            status: 503
        - name: Ingress/default/shop/rule/0
          match:
            prefix: /
          route:
            weighted_clusters:
              clusters:
                - name: outbound|80|~58320e491513c0c8|web-next.default.svc.cluster.local
                  weight: 100000
                - name: outbound|80|~629c749ad89f398c|web.default.svc.cluster.local
                  weight: 900000
            timeout: 0s
            retry_policy:
              retry_on: connect-failure,reset
              num_retries: 2
              retry_host_predicate:
                - name: previous_hosts
                  typed_config:
                    '@type': type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
              host_selection_retry_max_attempts: "32"
              retriable_request_headers:
                - name: :method
                  string_match:
                    safe_regex:
                      regex: POST|PATCH|LOCK
                  invert_match: true
                  treat_missing_header_as_empty: true
            rate_limits:
              - actions:
                  - generic_key:
                      descriptor_value: 10/1s+51
                      descriptor_key: rate
                  - generic_key:
                      descriptor_value: Ingress/default/shop
                      descriptor_key: owner
                  - remote_address: {}
            hash_policy:
              - header:
                  header_name: x-user
          typed_per_filter_config:
            xdskit/limits:
              '@type': type.googleapis.com/envoy.config.route.v3.FilterConfig
              config: {}
          response_headers_to_add:
            - header:
                key: strict-transport-security
                value: max-age=31536000; includeSubDomains
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
        - name: Ingress/default/shop/rule/0/host/no-match
          match:
            prefix: /
          direct_response:
            status: 404
          response_headers_to_add:
            - header:
                key: strict-transport-security
                value: max-age=31536000; includeSubDomains
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
  internal_only_headers:
    - x-xdskit-error-page
  response_headers_to_add:
    - header:
        key: server
        value: envoy
      append_action: ADD_IF_ABSENT
  request_headers_to_add:
    - header:
        key: x-real-ip
        value: '%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-scheme
        value: '%REQ(x-forwarded-proto)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-scheme
        value: '%REQ(x-forwarded-proto)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-original-forwarded-for
        value: '%REQ(x-forwarded-for)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-for
        value: '%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-host
        value: '%REQ(:authority)%'
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
    - header:
        key: x-forwarded-port
        value: "443"
      append_action: OVERWRITE_IF_EXISTS_OR_ADD
  request_headers_to_remove:
    - proxy
  most_specific_header_mutations_wins: true
  ignore_port_in_host_matching: true
  typed_per_filter_config:
    xdskit.body:
      '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfigPerRoute
      filter_chain:
        filters:
          - name: wrapped
            typed_config:
              '@type': type.googleapis.com/envoy.extensions.filters.http.body_size_limit.v3.BodySizeLimit
              max_request_bytes: "1048576"
