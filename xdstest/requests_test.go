package xdstest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
	"github.com/xdskit/xdskit/xdstest"
)

func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }

func TestRequests(t *testing.T) {
	set, _, err := manifest.Load("../examples/quickstart")
	if err != nil {
		t.Fatal(err)
	}
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	api := xdstest.Request{URL: "http://shop.example.com:8080/api"}
	xdstest.Expect(t, result, api, xdstest.Want{Backend: "shop:80", With: []string{"timeout"}})
	xdstest.ExpectTable(t, result, "../examples/requests/quickstart.yaml")

	for message, want := range map[string]xdstest.Want{"want cart, but it is forwarded to": {Backend: "cart"}, "it expects nothing": {}} {
		r := &recorder{TB: t}
		if xdstest.Expect(r, result, api, want); len(r.errors) != 1 || !strings.Contains(r.errors[0], message) {
			t.Errorf("got %q, want %q", r.errors, message)
		}
	}
}
