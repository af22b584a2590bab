- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            path_separated_prefix: /headers
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
          request_headers_to_add:
            - header:
                key: X-Discount
                value: 10%%
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
            - header:
                key: X-Tag
                value: shop
          request_headers_to_remove:
            - X-Debug
          response_headers_to_add:
            - header:
                key: Cache-Control
                value: no-store
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
        - name: HTTPRoute/default/shop/rule/1
          match:
            path: /strip
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            prefix_rewrite: /
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/1.1
          match:
            prefix: /strip/
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            prefix_rewrite: /
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/2
          match:
            path_separated_prefix: /full
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            path_rewrite: /a%%20b
            host_rewrite_literal: inner.test
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/3
          match:
            prefix: /
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
            request_mirror_policies:
              - cluster: outbound|80||shadow.default.svc.cluster.local
                runtime_fraction:
                  default_value:
                    numerator: 125000
                    denominator: MILLION
                disable_shadow_host_suffix_append: true
  ignore_port_in_host_matching: true
