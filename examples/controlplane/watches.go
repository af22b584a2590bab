package main

import (
	"maps"
	"slices"
	"sync"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	serverv3 "github.com/envoyproxy/go-control-plane/pkg/server/v3"

	"github.com/xdskit/xdskit/translate"
)

// go-control-plane numbers the streams of each protocol apart.
type stream struct {
	id    int64
	delta bool
}

// watches knows which clusters each proxy holds. Envoy asks for clusters by wildcard,
// but for their endpoints by name.
type watches struct {
	mu    sync.Mutex
	names map[stream][]string
}

func (w *watches) callbacks() serverv3.Callbacks {
	return serverv3.CallbackFuncs{
		StreamRequestFunc: func(id int64, request *discoveryv3.DiscoveryRequest) error {
			if request.TypeUrl == translate.EndpointType {
				w.replace(stream{id: id}, request.ResourceNames)
			}
			return nil
		},
		StreamDeltaRequestFunc: func(id int64, request *discoveryv3.DeltaDiscoveryRequest) error {
			if request.TypeUrl == translate.EndpointType {
				w.amend(stream{id: id, delta: true}, request.ResourceNamesSubscribe, request.ResourceNamesUnsubscribe)
			}
			return nil
		},
		StreamClosedFunc:      func(id int64, _ *corev3.Node) { w.forget(stream{id: id}) },
		DeltaStreamClosedFunc: func(id int64, _ *corev3.Node) { w.forget(stream{id: id, delta: true}) },
	}
}

func (w *watches) replace(s stream, names []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.names[s] = slices.Clone(names)
}

func (w *watches) amend(s stream, added, removed []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.names[s] = slices.DeleteFunc(slices.Concat(w.names[s], added), func(name string) bool { return slices.Contains(removed, name) })
}

func (w *watches) forget(s stream) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.names, s)
}

func (w *watches) current() map[stream][]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.names)
}
