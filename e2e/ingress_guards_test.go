//go:build e2e

package e2e

func guardAnnotationTests() []annotationTest { return nil }
