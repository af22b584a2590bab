// Package kube keeps a [model.Set] current from one or more Kubernetes clusters, and writes
// statuses back. Start with [NewWatcher]; package controller joins it to a [StatusWriter] and a [Roster].
package kube
