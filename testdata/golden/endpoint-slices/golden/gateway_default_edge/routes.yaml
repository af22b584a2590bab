- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            prefix: /
          route:
            weighted_clusters:
              clusters:
                - name: outbound|80||web.default.svc.cluster.local
                  weight: 1
                - name: outbound|80||draining.default.svc.cluster.local
                  weight: 1
            timeout: 0s
  ignore_port_in_host_matching: true
