# xdskit test -f examples/quickstart examples/requests/quickstart.yaml
tests:
- name: the API reaches the shop
  url: http://shop.example.com:8080/api/items?page=2
  expect: {backend: "shop:80", path: "/api/items?page=2", with: [timeout]}
- name: a prefix ends at a slash
  url: http://shop.example.com:8080/apiary
  expect: {status: 404}
- name: no other port is open
  url: http://shop.example.com/api
  expect: {refused: true}
