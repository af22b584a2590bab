package listener_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
)

func TestBuildSecret(t *testing.T) {
	pair, err := selfsigned.New("a.test")
	if err != nil {
		t.Fatal(err)
	}
	secret, err := listener.BuildSecret("cert", pair)
	if err != nil {
		t.Fatal(err)
	}
	assertProto(t, secret, fmt.Sprintf(`name: "cert" tls_certificate {certificate_chain {inline_string: %q} private_key {inline_string: %q}}`, pair.Chain, pair.Key))
	if _, err := listener.BuildSecret("cert", listener.KeyPair{Chain: pair.Chain}); err == nil {
		t.Error("a pair without a key is accepted")
	}
}

func TestKeyPairNeverShowsItsKey(t *testing.T) {
	pair := listener.KeyPair{Key: []byte("secret")}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%x"} {
		if got := fmt.Sprintf(verb, pair); got != "KeyPair{redacted}" {
			t.Errorf("%s prints %s", verb, got)
		}
	}
	if encoded, err := json.Marshal(pair); string(encoded) != `{"Chain":null}` {
		t.Errorf("its JSON is %s, %v", encoded, err)
	}
}
