package xdstest_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
	"github.com/xdskit/xdskit/xdstest"
)

// printer takes the place of a test's *testing.T, to show what would fail it.
type printer struct{ testing.TB }

func (printer) Helper() {}

func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func ExampleExpect() {
	set, _, err := manifest.Load("../examples/quickstart")
	if err != nil {
		log.Fatal(err)
	}
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	t, request := printer{}, xdstest.Request{URL: "http://shop.example.com:8080/api"}
	xdstest.Expect(t, result, request, xdstest.Want{Backend: "shop:80"}) // passes, and so says nothing
	xdstest.Expect(t, result, request, xdstest.Want{Backend: "cart:80"})
	// Output:
	// http://shop.example.com:8080/api: want cart:80, but it is forwarded to outbound|80||shop.default.svc.cluster.local
}
