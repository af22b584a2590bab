package cluster_test

import (
	"errors"
	"testing"

	"github.com/xdskit/xdskit/cluster"
)

var (
	ownNames = map[string]cluster.Name{
		"outbound|80||web.test":      {Port: 80, Host: "web.test"},
		"outbound|65535|v1~udp|host": {Port: 65535, Subset: "v1~udp", Host: "host"},
		"inbound|1||":                {Direction: cluster.Inbound, Port: 1},
	}
	foreignNames = []string{
		"", "xds", "outbound|80|web", "outbound|80||", "outbound|||web", "outbound|0||web", "outbound|080||web",
		"outbound|+80||web", "outbound|65536||web", "outbound|80||a|b", "outbound|80||a\n", "Outbound|80||web",
		"inbound|80||web", "inbound|80|v1|",
	}
)

func TestParseName(t *testing.T) {
	for text, want := range ownNames {
		if got, err := cluster.ParseName(text); got != want || err != nil {
			t.Errorf("ParseName(%q) = %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range foreignNames {
		if _, err := cluster.ParseName(text); !errors.Is(err, cluster.ErrForeignName) {
			t.Errorf("ParseName(%q) gives %v, want ErrForeignName", text, err)
		}
	}
}

func FuzzTextRoundTrip(f *testing.F) {
	for text := range ownNames {
		f.Add(text)
	}
	for _, text := range foreignNames {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if name, err := cluster.ParseName(text); err == nil && name.String() != text {
			t.Errorf("ParseName(%q) is written %q", text, name)
		}
		if name := cluster.Named(text); name.String() != text {
			t.Errorf("Named(%q) is written %q", text, name)
		}
	})
}

func FuzzNameRoundTrip(f *testing.F) {
	f.Add(uint16(80), "v1", "web")
	f.Add(uint16(80), "v|1", "web")
	f.Fuzz(func(t *testing.T, port uint16, subset, host string) {
		name := cluster.Name{Port: port, Subset: subset, Host: host}
		parsed, err := cluster.ParseName(name.String())
		if readBack, invalid := err == nil && parsed == name, name.Validate(); readBack != (invalid == nil) {
			t.Errorf("%#v reads back: %t, but Validate gives %v", name, readBack, invalid)
		}
	})
}
