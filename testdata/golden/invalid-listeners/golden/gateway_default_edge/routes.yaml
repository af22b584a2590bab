- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
  ignore_port_in_host_matching: true
