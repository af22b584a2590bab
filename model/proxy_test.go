package model_test

import (
	"errors"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestProxyValidate(t *testing.T) {
	for proxy, want := range map[model.Proxy]error{
		{Kind: model.Gateway}:                                                                nil,
		{Kind: model.Gateway, Name: "edge"}:                                                  nil,
		{Kind: model.Gateway, Namespace: "infra", Name: "edge"}:                              nil,
		{Kind: model.Gateway, Namespace: "infra"}:                                            model.ErrInvalidProxy,
		{Namespace: "infra", Name: "edge"}:                                                   model.ErrInvalidProxy,
		{Kind: model.IstioGateway, Name: "edge"}:                                             model.ErrInvalidProxy,
		{Kind: model.Sidecar, Namespace: "shop", Labels: "a=1,b=", Inbound: "80/http,81:82"}: nil,
		{Kind: model.Sidecar}:                                                                model.ErrInvalidProxy,
		{Kind: model.Sidecar, Namespace: "shop", Name: "web"}:                                model.ErrInvalidProxy,
		{Kind: model.Sidecar, Namespace: "shop", Labels: "app"}:                              model.ErrInvalidProxy,
		{Kind: model.Sidecar, Namespace: "shop", Inbound: "80,80/tcp"}:                       model.ErrInvalidProxy,
		{Kind: model.Sidecar, Namespace: "shop", Inbound: "80/udp"}:                          model.ErrInvalidProxy,
		{Kind: model.Sidecar, Namespace: "shop", Inbound: "15006"}:                           model.ErrInvalidProxy,
		{Kind: model.GRPC, Namespace: "shop", Capture: model.CaptureNone}:                    model.ErrInvalidProxy,
	} {
		if err := proxy.Validate(); !errors.Is(err, want) {
			t.Errorf("%#v: got %v, want %v", proxy, err, want)
		}
	}
}
