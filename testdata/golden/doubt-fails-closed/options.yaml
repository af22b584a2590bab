assumeRefs: true
backends:
  resolve:
  - {host: secure.default.svc.cluster.local, port: 80, address: 127.0.0.1}
