package kube

import (
	"context"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/kubeclient"
)

// crdAlarm has a cluster's kinds discovered again when a CRD of theirs changes.
type crdAlarm struct {
	cluster *clusterReader
	// isArmed is false while changes would go unseen.
	isArmed, wasForbidden atomic.Bool
}

func (a *crdAlarm) run(ctx context.Context) {
	crds := schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	kubeclient.Follow(ctx, a.cluster.api.Metadata.Resource(crds), a) // a whole CRD can be a megabyte
}

func (*crdAlarm) Narrow(options metav1.ListOptions) metav1.ListOptions { return options }

func (a *crdAlarm) Answered(err error) {
	if wasArmed := a.isArmed.Swap(err == nil); wasArmed && err != nil {
		a.cluster.rediscover()
	}
	if apierrors.IsForbidden(err) && !a.cluster.isInOutage.Load() && !a.wasForbidden.Swap(true) {
		a.cluster.logger.Info("CustomResourceDefinitions may not be watched, so new ones are found by polling")
	}
}

// Update implements [cache.ReflectorStore].
func (a *crdAlarm) Update(object any) error {
	if crd, ok := object.(metav1.Object); ok {
		if group := schema.ParseGroupResource(crd.GetName()).Group; a.cluster.kinds.NeedsGroup(group) || kind.ShapesTraffic(schema.GroupKind{Group: group}) {
			a.cluster.rediscover()
		}
	}
	return nil
}

// Add implements [cache.ReflectorStore].
func (a *crdAlarm) Add(object any) error { return a.Update(object) }

// Delete implements [cache.ReflectorStore].
func (a *crdAlarm) Delete(object any) error { return a.Update(object) }

// Replace implements [cache.ReflectorStore].
func (a *crdAlarm) Replace([]any, string) error {
	a.cluster.rediscover()
	return nil
}

// Resync implements [cache.ReflectorStore], which has no period to call it at.
func (*crdAlarm) Resync() error { return nil }
