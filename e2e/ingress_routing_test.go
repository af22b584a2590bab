//go:build e2e

package e2e

import "slices"

func routingAnnotationTests() []annotationTest {
	return slices.Concat(
		matchAnnotationTests(), rewriteAnnotationTests(), responseRewriteAnnotationTests(), httpsAnnotationTests(), redirectAnnotationTests(),
		aliasAnnotationTests(), corsAnnotationTests(), canaryAnnotationTests(), balancingAnnotationTests(), affinityAnnotationTests(),
		timeoutAnnotationTests(), retryAnnotationTests(), bodyAnnotationTests(), headerAnnotationTests(), errorPageAnnotationTests(),
		mirrorAnnotationTests(), telemetryAnnotationTests(), destinationAnnotationTests(), mcpAnnotationTests(),
	)
}
