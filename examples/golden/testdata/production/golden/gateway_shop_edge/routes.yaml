- name: https/443/shop.example.com
  virtual_hosts:
    - name: shop.example.com
      domains:
        - shop.example.com
        - shop.example.com.
      routes:
        - name: HTTPRoute/shop/shop/rule/0
          match:
            prefix: /
          route:
            weighted_clusters:
              clusters:
                - name: outbound|80||web.shop.svc.cluster.local
                  weight: 90
                - name: outbound|80||web-canary.shop.svc.cluster.local
                  weight: 10
            timeout: 0s
  ignore_port_in_host_matching: true
