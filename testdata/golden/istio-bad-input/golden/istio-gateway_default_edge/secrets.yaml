- name: default/shop-cert
  tls_certificate:
    certificate_chain:
      inline_string: (a certificate for shop.apps.test)
    private_key:
      inline_string: (redacted)
