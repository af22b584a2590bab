package manifest

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

func loadOptionsFrom(t *testing.T, text string) (model.Options, error) {
	t.Helper()
	enterFolder(t, map[string]string{"config.yaml": text}, nil)
	return LoadOptions("config.yaml")
}

func TestLoadOptions(t *testing.T) {
	tests := []struct {
		name, text string
		want       model.Options
	}{
		{"empty", "", model.Options{}},
		{"only comments", "# none\n---\n", model.Options{}},
		{"JSON", `{"listeners": {"portMap": {"80": 8080}}}`, model.Options{Listeners: model.ListenerOptions{PortMap: map[uint16]uint16{80: 8080}}}},
		{"every sort of value", `assumeRefs: true
backends: {connectTimeout: 1m30s, idleTimeout: 0}
listeners:
  address: "::1"
  gatewayAddresses: {infra/edge: 127.0.0.2}
  portMap: {80: 8080}
  tls: {minVersion: 1.2}
  http:
    tracing: {cluster: otel, serviceName: edge, samplePercent: 0.5}
bootstrap: {clusters: [otel]}
`, model.Options{
			AssumeRefs: true,
			Backends:   model.BackendOptions{ConnectTimeout: 90 * time.Second, IdleTimeout: new(time.Duration)},
			Listeners: model.ListenerOptions{
				Address:          netip.IPv6Loopback(),
				GatewayAddresses: map[string]netip.Addr{"infra/edge": netip.MustParseAddr("127.0.0.2")},
				PortMap:          map[uint16]uint16{80: 8080},
				TLS:              listener.TLSSettings{MinVersion: "1.2"},
				HTTP:             listener.HTTPSettings{Tracing: &listener.Tracing{Cluster: "otel", ServiceName: "edge", SamplePercent: new(0.5)}},
			},
			Bootstrap: model.BootstrapOptions{Clusters: []string{"otel"}},
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := loadOptionsFrom(t, test.text)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, got, cmpopts.EquateComparable(netip.Addr{})); diff != "" {
				t.Errorf("options (-want +got):\n%s", diff)
			}
		})
	}
}

func TestLoadOptionsErrors(t *testing.T) {
	tests := []struct {
		name, text, want string
		invalid          bool
	}{
		{"unknown key", "backends:\n  discovry: dns", "2: invalid options: backends.discovry: is not a known field; did you mean discovery?", true},
		{"no unit", "backends:\n  connectTimeout: 5", "2: invalid options: backends.connectTimeout: must be a duration with a unit", true},
		{"port out of range", "listeners:\n  portMap:\n    70000: 80", "3: invalid options: listeners.portMap.70000: must be a whole number from 0 to 65535", true},
		{"every fault", "maxClasses: x\nlisteners: {address: localhost}", "1: invalid options: maxClasses: must be a whole number, not a string\n" +
			"config.yaml:2: invalid options: listeners.address: must be an IP address", true},
		{"refused by Validate", "# a\n---\nbackends:\n  discovery: magic", "4: invalid options: backends.discovery: must be", true},
		{"no mapping", "- a", "1: invalid options: must be a mapping, not a list", true},
		{"no-break space", "backends:\n  discovery:\u00a0dns", "1: invalid options: backends: must be a mapping, not a string; replace the no-break space", true},
		{"two documents", "assumeRefs: true\n---\nmaxClasses: 1", "3: a second document", false},
		{"bad YAML", "assumeRefs: true\na: b: c", "2: invalid YAML", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := loadOptionsFrom(t, test.text)
			if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), "config.yaml:"+test.want) {
				t.Fatalf("error = %v, want an *Error like %q", err, test.want)
			}
			if got := errors.Is(err, model.ErrInvalidOptions); got != test.invalid {
				t.Errorf("wraps ErrInvalidOptions = %t, want %t", got, test.invalid)
			}
		})
	}
}

func TestLoadOptionsKnowsNoFieldTaggedWithADash(t *testing.T) {
	for _, key := range []string{"hooks", "Hooks", "hook", `"-"`} {
		_, err := loadOptionsFrom(t, key+": {}")
		_, advice, unknown := strings.Cut(fmt.Sprint(err), "is not a known field")
		if !unknown || strings.Contains(strings.ToLower(advice), "hooks") || strings.Contains(advice, "-") {
			t.Errorf("%s: error = %v, want an unknown field and no mention of a hidden one", key, err)
		}
	}
}
