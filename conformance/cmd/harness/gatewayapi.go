package main

import (
	"context"
	"errors"
	"net/netip"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/conformance/internal/cluster"
	"github.com/xdskit/xdskit/conformance/internal/network"
)

const (
	gatewayClass   = "xdskit"
	controllerName = "xdskit.dev/controller"
	projectURL     = "https://github.com/xdskit/xdskit"
)

func gatewayAPISuite() suite {
	return suite{
		binary:  "gatewayapi.test",
		crds:    "config/crd/experimental/gateway*.yaml",
		prepare: prepareGatewayAPI,
		flags:   gatewayAPIFlags,
	}
}

func prepareGatewayAPI(ctx context.Context, h *harness) error {
	h.supervise("the deployer", func() error { return h.deployer.RunGateways(ctx, gatewayClass) })

	classes := h.cluster.GatewayAPI.GatewayClasses()
	class := &gatewayv1.GatewayClass{
		ObjectMeta: metav1.ObjectMeta{Name: gatewayClass},
		Spec:       gatewayv1.GatewayClassSpec{ControllerName: controllerName},
	}
	if _, err := classes.Create(ctx, class, metav1.CreateOptions{}); err != nil {
		return err
	}
	// The suite reads the features once, without waiting for them.
	return cluster.Await(ctx, "the GatewayClass", func(ctx context.Context) error {
		class, err := classes.Get(ctx, gatewayClass, metav1.GetOptions{})
		if err == nil && len(class.Status.SupportedFeatures) == 0 {
			return errors.New("its status has no supportedFeatures")
		}
		return err
	})
}

func gatewayAPIFlags(h *harness) []string {
	flags := []string{
		"-gateway-class=" + gatewayClass,
		"-conformance-profiles=GATEWAY-HTTP,GATEWAY-GRPC,GATEWAY-TLS,GATEWAY-TCP,GATEWAY-UDP",
		"-usable-address=" + netip.MustParsePrefix(network.StaticRange).Addr().Next().String(),
		"-unusable-address=192.0.2.1",
		"-cleanup-base-resources=false", // The whole cluster goes.
	}
	if len(h.tests) > 0 {
		return flags // A report would not show that tests were left out.
	}
	return append(flags,
		"-report-output="+filepath.Join(h.logs, "report.yaml"),
		"-organization=xdskit",
		"-project=xdskit",
		"-url="+projectURL,
		"-contact="+projectURL+"/issues",
		"-version="+h.version,
	)
}
