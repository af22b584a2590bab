// Package kube keeps a [model.Set] current from one or more Kubernetes clusters.
// Start with [NewWatcher].
package kube
