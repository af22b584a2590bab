package main

import "context"

const ingressClass = "xdskit"

func knativeSuite() suite {
	return suite{
		binary:  "knative.test",
		crds:    "config/ingress.yaml",
		options: "backends: {allowExternalName: true}", // for host-rewrite
		prepare: prepareKnative,
		flags:   knativeFlags,
	}
}

func prepareKnative(ctx context.Context, h *harness) error {
	envoy, err := h.deployer.StartIngress(ctx, controllerNamespace, ingressClass)
	if err != nil {
		return err
	}
	h.supervise("Envoy", envoy.Err)
	return h.cluster.CreateNamespace(ctx, "serving-tests")
}

func knativeFlags(*harness) []string {
	return []string{
		"-ingressClass=" + ingressClass,
		"-enable-alpha",
		"-enable-beta",
		"-dockerrepo=images.invalid",
		"-test.parallel=8", // The tests mostly wait.
	}
}
