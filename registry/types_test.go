package registry_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/consul"
	"github.com/xdskit/xdskit/registry/nacos"
)

func TestSettingsAndClientsPrintWithoutCredentials(t *testing.T) {
	const address, secret = "registry.test:80", "s3cret"
	ofConsul, ofNacos := registry.Consul{Address: address, Token: secret}, registry.Nacos{Address: address, Password: secret}
	clients := registry.Config{Clients: map[string]registry.Client{"a": consul.New(ofConsul), "b": nacos.New(ofNacos)}}
	for _, value := range []any{ofConsul, &ofConsul, ofNacos, &ofNacos, clients} {
		for _, format := range []string{"%v", "%+v", "%#v", "%s"} {
			if printed := fmt.Sprintf(format, value); strings.Contains(printed, secret) || !strings.Contains(printed, address) {
				t.Errorf("%s of a %T gives %s", format, value, printed)
			}
		}
	}
}
