- name: https/443/*.apps.test
  virtual_hosts:
    - name: '*.apps.test'
      domains:
        - '*.apps.test'
        - '*.apps.test.'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
    - name: other-listeners
      domains:
        - broken.test
        - broken.test.
        - shop.apps.test
        - shop.apps.test.
      routes:
        - name: other-listeners
          match:
            prefix: /
          direct_response:
            status: 421
  ignore_port_in_host_matching: true
- name: https/443/shop.apps.test
  virtual_hosts:
    - name: shop.apps.test
      domains:
        - shop.apps.test
        - shop.apps.test.
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
    - name: other-listeners
      domains:
        - '*.apps.test'
        - '*.apps.test.'
        - broken.test
        - broken.test.
      routes:
        - name: other-listeners
          match:
            prefix: /
          direct_response:
            status: 421
  ignore_port_in_host_matching: true
