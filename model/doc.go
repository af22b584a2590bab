// Package model holds what goes into a translation: a [Set] of objects, a [Proxy]
// and [Options]; and what is said about the objects: [Problem] and [Status].
// Start with [NewSet].
//
// Callers without Kubernetes fill a set with [Service], [Route], [Listener] and [Plugin].
// [Hooks] add an embedder's own kinds, filters and edits.
package model
