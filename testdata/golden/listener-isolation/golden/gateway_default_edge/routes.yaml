- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/fallback/rule/0
          match:
            path_separated_prefix: /fallback
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
    - name: '*.apps.test'
      domains:
        - '*.apps.test'
        - '*.apps.test.'
      routes:
        - name: HTTPRoute/default/all-apps/rule/0
          match:
            path_separated_prefix: /longer/prefix
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
    - name: cart.apps.test
      domains:
        - cart.apps.test
        - cart.apps.test.
      routes:
        - name: HTTPRoute/default/cart/rule/0
          match:
            path_separated_prefix: /cart
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/all-apps/rule/0
          match:
            path_separated_prefix: /longer/prefix
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
    - name: shop.test
      domains:
        - shop.test
        - shop.test.
      routes:
        - name: HTTPRoute/default/partly-shadowed/rule/0
          match:
            path_separated_prefix: /shadowed
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/fallback/rule/0
          match:
            path_separated_prefix: /fallback
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
    - name: unused.apps.test
      domains:
        - unused.apps.test
        - unused.apps.test.
  ignore_port_in_host_matching: true
