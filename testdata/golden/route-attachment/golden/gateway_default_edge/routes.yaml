- name: http/80
  virtual_hosts:
    - name: all.test
      domains:
        - all.test
        - all.test.
      routes:
        - name: HTTPRoute/default/local/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
        - name: HTTPRoute/private/unlabelled/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
        - name: HTTPRoute/public/labelled/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
    - name: same.test
      domains:
        - same.test
        - same.test.
      routes:
        - name: HTTPRoute/default/local/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
    - name: selected.test
      domains:
        - selected.test
        - selected.test.
      routes:
        - name: HTTPRoute/public/labelled/rule/0
          match:
            prefix: /
          direct_response:
            status: 500
  ignore_port_in_host_matching: true
- name: http/81
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
  ignore_port_in_host_matching: true
