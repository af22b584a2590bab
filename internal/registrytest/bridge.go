package registrytest

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
)

// Bridge returns the YAML of the McpBridge that is read. Each entry is the inside of a flow
// mapping, and the first is on line 6.
func Bridge(entries ...string) string {
	text := "apiVersion: networking.higress.io/v1\nkind: McpBridge\nmetadata: {name: default, namespace: higress-system}\nspec:\n  registries:\n"
	for _, entry := range entries {
		text += "  - {" + entry + "}\n"
	}
	return text + "---\n"
}

// Entry returns one for [Bridge].
func Entry(registryType string, address netip.AddrPort) string {
	return fmt.Sprintf("type: %s, domain: %s, port: %d", registryType, address.Addr(), address.Port())
}

// Load returns the set of some YAML documents.
func Load(t testing.TB, documents string) model.Set {
	t.Helper()
	set, _, err := (&manifest.Loader{Stdin: strings.NewReader(documents)}).Load("-")
	must(t, err)
	return set
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
