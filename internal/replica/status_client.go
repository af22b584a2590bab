package replica

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/xdskit/xdskit/internal/kubeclient"
	"github.com/xdskit/xdskit/model"
)

var errNotServed = errors.New("the server does not serve the kind")

// A statusClient writes the status of one object at a time. It is safe for concurrent use.
type statusClient struct {
	api        kubeclient.Clients
	controller string
	onWrite    func(model.Key)

	mutex  sync.Mutex
	offers map[schema.GroupKind]kubeclient.Offer
}

func newStatusClient(server *rest.Config, controller string) (*statusClient, error) {
	api, err := kubeclient.New(server)
	return &statusClient{api: api, controller: controller}, err
}

// write gives an object the status that was computed from it. If the server has another object of
// that name by now, or another generation, it does nothing: a later set will bring that one.
func (c *statusClient) write(ctx context.Context, key model.Key, known model.Object, status model.Status) error {
	basis, err := meta.Accessor(known)
	if err != nil {
		return err
	}
	if err = c.patch(ctx, key, basis, status); !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		return err
	}
	return c.rereadAndPatch(ctx, key, status, func(live metav1.Object) bool {
		return live.GetUID() == basis.GetUID() && live.GetGeneration() == basis.GetGeneration()
	})
}

// withdraw removes our entries from an object that has left the set. It may still be on the server,
// in a namespace that is no longer watched.
func (c *statusClient) withdraw(ctx context.Context, key model.Key) error {
	err := c.rereadAndPatch(ctx, key, model.Status{}, func(metav1.Object) bool { return true })
	if apierrors.IsForbidden(err) || errors.Is(err, errNotServed) {
		return nil
	}
	return err
}

func (c *statusClient) rereadAndPatch(ctx context.Context, key model.Key, status model.Status, applies func(metav1.Object) bool) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		resource, err := c.resource(ctx, key)
		if err != nil {
			return err
		}
		live, err := resource.Get(ctx, key.Name, metav1.GetOptions{}, "status")
		switch {
		case apierrors.HasStatusCause(err, metav1.CauseTypeUnexpectedServerResponse): // the version is no longer served
			c.forgetOffers()
			return err
		case apierrors.IsNotFound(err) || err == nil && !applies(live):
			return nil
		case err != nil:
			return err
		}
		return c.patch(ctx, key, live, status)
	})
}

// patch sends no more than the status, since a set's objects lack fields. The resource
// version makes it fail with a conflict unless the object is still the same.
func (c *statusClient) patch(ctx context.Context, key model.Key, object metav1.Object, status model.Status) error {
	written, err := model.WrittenStatus(object)
	if err != nil {
		return err
	}
	merged, changed := status.MergeInto(written, c.controller, time.Now())
	if !changed {
		return nil
	}
	encoded, err := encodeStatus(merged)
	if err != nil {
		return err
	}
	resource, err := c.resource(ctx, key)
	if err != nil {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`,
		object.GetResourceVersion(), encoded)
	if _, err = resource.Patch(ctx, key.Name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: "xdskit"}, "status"); err == nil {
		c.onWrite(key)
	}
	return err
}

func (c *statusClient) resource(ctx context.Context, key model.Key) (_ dynamic.ResourceInterface, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, known := c.offers[key.GroupKind()]; !known {
		if c.offers, err = c.api.Discover(ctx, kubeclient.NewKinds(nil)); err != nil {
			return nil, err
		}
	}
	offered, served := c.offers[key.GroupKind()]
	if !served {
		return nil, errNotServed
	}
	return c.api.Dynamic.Resource(offered.Resource).Namespace(key.Namespace), nil
}

func (c *statusClient) forgetOffers() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.offers = nil
}

func encodeStatus(s model.Status) ([]byte, error) {
	switch {
	case s.GatewayClass != nil:
		return json.Marshal(s.GatewayClass)
	case s.Gateway != nil:
		return json.Marshal(s.Gateway)
	case s.ListenerSet != nil:
		return json.Marshal(s.ListenerSet)
	case s.Route != nil:
		return json.Marshal(s.Route)
	case s.Policy != nil:
		return json.Marshal(s.Policy)
	case s.Ingress != nil:
		return json.Marshal(s.Ingress)
	}
	return json.Marshal(s.Knative)
}
