- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
    - name: web.test
      domains:
        - web.test
        - web.test.
      routes:
        - name: VirtualService/default/web/rule/0/match/1
          match:
            prefix: /missing-subset
          route:
            weighted_clusters:
              clusters:
                - name: xdskit|unresolved-backend
                  weight: 10
                - name: outbound|8080||web.default.svc.cluster.local
                  weight: 90
            cluster_not_found_response_code: INTERNAL_SERVER_ERROR
            timeout: 0s
        - name: VirtualService/default/web/rule/1
          match:
            prefix: /missing-host
          direct_response:
            status: 500
        - name: VirtualService/default/ping/rule/0
          match:
            prefix: /cycle/sound
          direct_response:
            status: 204
        - name: VirtualService/default/pong/rule/0
          match:
            prefix: /cycle
          direct_response:
            status: 500
        - name: VirtualService/default/web/rule/3
          match:
            prefix: /missing-delegate
          direct_response:
            status: 500
        - name: VirtualService/default/web/rule/4
          match:
            prefix: /unknown-field
          direct_response:
            status: 500
        - name: VirtualService/default/web/rule/6
          match:
            prefix: /bad-rewrite
          direct_response:
            status: 500
        - name: VirtualService/default/web/rule/7
          match:
            prefix: /text
          direct_response:
            status: 200
          response_headers_to_add:
            - header:
                key: x-client
                value: '%%DOWNSTREAM_REMOTE_ADDRESS%%'
              append_action: OVERWRITE_IF_EXISTS_OR_ADD
  ignore_port_in_host_matching: true
- name: https/443/shop.apps.test
  virtual_hosts:
    - name: shop.apps.test
      domains:
        - shop.apps.test
        - shop.apps.test.
    - name: other-listeners
      domains:
        - admin.apps.test
        - admin.apps.test.
        - pay.apps.test
        - pay.apps.test.
      routes:
        - name: other-listeners
          match:
            prefix: /
          direct_response:
            status: 421
  ignore_port_in_host_matching: true
