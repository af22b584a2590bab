- name: outbound/9080
  virtual_hosts:
    - name: reviews.default.svc.cluster.local:9080
      domains:
        - reviews.default.svc.cluster.local
        - reviews.default.svc.cluster.local.
        - reviews.default
        - reviews.default.svc
        - 10.96.0.1
      routes:
        - name: VirtualService/default/reviews/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|9080|v1|reviews.default.svc.cluster.local
            timeout: 0.500s
    - name: unknown-host
      domains:
        - '*'
      routes:
        - name: unknown-host
          match:
            prefix: /
          direct_response:
            status: 502
  ignore_port_in_host_matching: true
