// Package xdskit turns Gateway API, Ingress, Knative, Istio and Higress objects, or plain Go
// values, into Envoy configuration (xDS). The code is in the packages below this one.
//
// To translate, fill a set from package model, and pass it to package translate, or to package
// cache if it will change. Package ads serves a cache to proxies, which start from what package
// bootstrap writes. Packages manifest, kube and registry read objects from files, Kubernetes clusters
// and service registries, and package controller joins those to a server. Package xdstest tests
// manifests. Packages cluster, endpoint, listener and route each build one Envoy resource, and can
// be used alone.
//
// # Compatibility
//
// The exported API, the command's flags and the names of resources keep working in later versions.
// Structs may gain fields, so name the fields in literals; one that is comparable stays so. The wording
// of messages, and the bytes and versions of resources, may change.
package xdskit
