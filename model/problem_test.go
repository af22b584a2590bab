package model_test

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestProblemPrintsOnOneLine(t *testing.T) {
	for want, problem := range map[string]model.Problem{
		`a.yaml:3: HTTPRoute/shop/web: spec.a\nb: is unknown (dropped)`: {
			Object: model.Key{Kind: "HTTPRoute", Namespace: "shop", Name: "web"},
			File:   "a.yaml", Line: 3, Field: "spec.a\nb", Message: "is unknown", Effect: model.Dropped,
		},
		"Namespace/shop: is odd (ignored)": {Object: model.Key{Kind: "Namespace", Name: "shop"}, Message: "is odd", Effect: model.Ignored},
	} {
		if got := problem.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
