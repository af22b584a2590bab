package secret

import (
	"fmt"
	"testing"
)

func TestSourcesOf(t *testing.T) {
	for name, want := range map[string]string{
		"shop/cert":                       "[Secret/shop/cert]",
		"shop/cert@east":                  "[Secret/shop/cert]",
		"shop/roots/ca":                   "[Secret/shop/roots]",
		"ConfigMap/shop/a@east/ca+x/b/ca": "[ConfigMap/shop/a Secret/x/b]",
		"Listener/edge/web/certificate/0": "[Listener/edge/web]",
		"Gateway/infra/edge/Vault.example.com/infra/cert": "[Gateway/infra/edge]",
		"default": "[]",
	} {
		if got := fmt.Sprint(SourcesOf(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
