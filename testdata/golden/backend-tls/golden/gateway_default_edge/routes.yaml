- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/vault/rule/0
          match:
            prefix: /
          route:
            weighted_clusters:
              clusters:
                - name: outbound|443||vault.default.svc.cluster.local
                  weight: 1
                - name: outbound|8443||vault.default.svc.cluster.local
                  weight: 1
            timeout: 0s
  ignore_port_in_host_matching: true
