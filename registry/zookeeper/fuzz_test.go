package zookeeper

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzProvider(f *testing.F) {
	f.Add("tri://127.0.0.1:20880/a.B?version=1&weight=7&=&a=%zz")
	f.Add("dubbo://[::1]:65536?weight=-1")
	f.Fuzz(func(t *testing.T, text string) {
		instance, isReadable := parseProvider(url.QueryEscape(text))
		if isReadable && !strings.HasPrefix(strings.ToLower(text), instance.Protocol) {
			t.Errorf("%q has the protocol %q", text, instance.Protocol)
		}
		for key, value := range instance.Labels {
			if key == "" || !strings.Contains(text+"=", key+"="+value) && (value != "" || !strings.Contains(text, key)) {
				t.Errorf("%q has the label %q=%q", text, key, value)
			}
		}
	})
}
