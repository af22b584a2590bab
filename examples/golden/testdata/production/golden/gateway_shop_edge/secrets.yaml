- name: shop/shop-tls
  tls_certificate:
    certificate_chain:
      inline_string: (a certificate for shop.example.com)
    private_key:
      inline_string: (redacted)
