// Package kube keeps a [model.Set] current from one or more Kubernetes clusters. Start with
// [NewWatcher].
//
// It only reads. Package controller joins a [Watcher] to a cache and a server, and writes statuses
// back; a writer of your own can use [model.Status.MergeInto].
package kube
