package golden_test

import (
	"testing"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
	"github.com/xdskit/xdskit/xdstest"
)

// Golden files show that nothing moved. These say where requests must go.
func TestRequests(t *testing.T) {
	set, _, err := manifest.Load("../quickstart")
	if err != nil {
		t.Fatal(err)
	}
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	xdstest.Expect(t, result, xdstest.Request{URL: "http://shop.example.com:8080/api"}, xdstest.Want{Backend: "shop:80"})
	xdstest.ExpectTable(t, result, "../requests/quickstart.yaml")
}
