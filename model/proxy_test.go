package model_test

import (
	"errors"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestProxyValidate(t *testing.T) {
	for proxy, want := range map[model.Proxy]error{
		{Kind: model.Gateway}:                                   nil,
		{Kind: model.Gateway, Name: "edge"}:                     nil,
		{Kind: model.Gateway, Namespace: "infra", Name: "edge"}: nil,
		{Kind: model.Gateway, Namespace: "infra"}:               model.ErrInvalidProxy,
		{Namespace: "infra", Name: "edge"}:                      model.ErrInvalidProxy,
	} {
		if err := proxy.Validate(); !errors.Is(err, want) {
			t.Errorf("%#v: got %v, want %v", proxy, err, want)
		}
	}
}
