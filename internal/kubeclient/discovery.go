package kubeclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// discoveryTimeout is how long a silent cluster can keep the others from their first publication.
const discoveryTimeout = 10 * time.Second

// Offer is how a server serves a kind.
type Offer struct {
	Resource     schema.GroupVersionResource
	IsNamespaced bool
}

// Discover returns each watched kind at the most preferred version that has it.
func (a Clients) Discover(ctx context.Context, kinds Kinds) (map[schema.GroupKind]Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	client, err := a.discovery(ctx)
	if err != nil {
		return nil, err
	}
	// A server that is starting lacks kinds that it has, and denies what it allows.
	var status int
	if err := client.RESTClient().Get().AbsPath("/readyz").Do(ctx).StatusCode(&status).Error(); status == http.StatusInternalServerError {
		return nil, errors.New("the API server is not ready")
	} else if status == 0 && err != nil {
		return nil, err
	}
	lists, err := client.ServerPreferredResources()
	if err := failureAmong(kinds, err); err != nil {
		return nil, err
	}
	offers := map[schema.GroupKind]Offer{}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			k := version.WithKind(resource.Kind).GroupKind()
			if kinds.watches(k) && slices.Contains(resource.Verbs, "list") && !strings.Contains(resource.Name, "/") {
				offers[k] = Offer{version.WithResource(resource.Name), resource.Namespaced}
			}
		}
	}
	return offers, nil
}

// failureAmong ignores the groups that are not needed, such as that of a broken metrics server.
func failureAmong(kinds Kinds, err error) error {
	failed, isPartial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if !isPartial {
		return err
	}
	for version, err := range failed {
		if kinds.NeedsGroup(version.Group) {
			return fmt.Errorf("discovering %s: %w", version, err)
		}
	}
	return nil
}
