package cache_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// Each benchmark starts from decoded objects, and ends holding the wire bytes of
// every resource that changed, with problems and statuses computed.

const megabyte = 1e6

var typeURLs = []string{
	translate.ClusterType, translate.EndpointType, translate.ListenerType, translate.RouteType, translate.SecretType, translate.ExtensionType,
}

func forEachWorkload(b *testing.B, run func(b *testing.B, shape workload.Shape, apps int)) {
	for _, w := range []struct {
		shape workload.Shape
		apps  int
	}{{workload.Hosts, 500}, {workload.Hosts, 5000}, {workload.Hosts, 50000}, {workload.OneHost, 5000}, {workload.Ingresses, 5000}} {
		b.Run(fmt.Sprintf("%s/%d", w.shape, w.apps), func(b *testing.B) {
			b.ReportAllocs()
			run(b, w.shape, w.apps)
		})
	}
}

// A session is a cache with the set and result that its caller last saw.
type session struct {
	cache  *cache.Cache
	proxy  model.Proxy
	set    model.Set
	result *translate.Result
	// held is the bytes that the last step gave.
	held []string
}

func start(tb testing.TB, objects []model.Object) *session {
	return startFor(tb, workload.Proxy(), objects)
}

func startFor(tb testing.TB, proxy model.Proxy, objects []model.Object) *session {
	set, err := model.NewSet(objects...)
	if err != nil {
		tb.Fatal(err)
	}
	c, err := cache.New(model.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	c.Store(set)
	s := &session{cache: c, proxy: proxy, set: set}
	s.fetchAll(tb)
	return s
}

func (s *session) get(tb testing.TB) *translate.Result {
	result, err := s.cache.Get(s.proxy)
	if err != nil {
		tb.Fatal(err)
	}
	if problems := result.Problems(); len(problems) > 0 {
		tb.Fatal(problems[0])
	}
	return result
}

func (s *session) fetchAll(tb testing.TB) {
	s.result, s.held = s.get(tb), s.held[:0]
	for _, typeURL := range typeURLs {
		for _, resource := range s.result.Resources(typeURL) {
			s.held = append(s.held, resource.Encoded())
		}
	}
}

func (s *session) apply(tb testing.TB, edited model.Object) {
	var err error
	if s.set, err = s.set.With(edited); err != nil {
		tb.Fatal(err)
	}
	s.cache.Store(s.set)
	previous := s.result
	clear(s.held)
	s.result, s.held = s.get(tb), s.held[:0]
	for _, changes := range translate.Diff(previous, s.result) {
		for _, resource := range changes.Changed {
			s.held = append(s.held, resource.Encoded())
		}
	}
}

func (s *session) mustHold(tb testing.TB, resources int, text string) {
	if len(s.held) != resources || !strings.Contains(strings.Join(s.held, ""), text) {
		tb.Fatalf("got %d resources, want %d with %q in them", len(s.held), resources, text)
	}
}

// mustHoldAll expects each app's cluster and endpoints, a listener, its routes and an ingress proxy's extension.
func (s *session) mustHoldAll(tb testing.TB, shape workload.Shape, apps int) {
	resources := 2*apps + 2
	if shape == workload.Ingresses {
		resources++
	}
	s.mustHold(tb, resources, fmt.Sprintf("/app-%d/rule/1", apps-1))
}

// BenchmarkFloor is the yardstick: one clone and one marshal of the whole output.
func BenchmarkFloor(b *testing.B) {
	forEachWorkload(b, func(b *testing.B, shape workload.Shape, apps int) {
		s := startFor(b, shape.Proxy(), workload.Objects(shape, apps))
		var messages []proto.Message
		for _, typeURL := range typeURLs {
			for _, resource := range s.result.Resources(typeURL) {
				message, err := resource.Any().UnmarshalNew()
				if err != nil {
					b.Fatal(err)
				}
				messages = append(messages, message)
			}
		}
		size := 0
		for b.Loop() {
			size = 0
			for _, message := range messages {
				encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(proto.Clone(message))
				if err != nil {
					b.Fatal(err)
				}
				size += len(encoded)
			}
		}
		b.ReportMetric(float64(size)/megabyte, "output-MB")
	})
}

func BenchmarkCold(b *testing.B) {
	forEachWorkload(b, func(b *testing.B, shape workload.Shape, apps int) {
		before := liveHeap()
		objects := workload.Objects(shape, apps)
		for b.Loop() {
			startFor(b, shape.Proxy(), objects)
		}
		s := startFor(b, shape.Proxy(), objects)
		b.ReportMetric((liveHeap()-before)/megabyte, "heap-MB")
		s.mustHoldAll(b, shape, apps)
		if got := len(s.cache.Statuses().All()); got < apps {
			b.Fatalf("got %d statuses, want one for each of %d apps", got, apps)
		}
		runtime.KeepAlive(objects)
	})
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// benchmarkEdits applies edits to apps spread over the workload. Each app has two,
// so that every step changes something.
func benchmarkEdits(b *testing.B, edit func(shape workload.Shape, app, version int) (edited model.Object, marker string)) {
	const editedApps = 100
	forEachWorkload(b, func(b *testing.B, shape workload.Shape, apps int) {
		s := startFor(b, shape.Proxy(), workload.Objects(shape, apps))
		var edits [2 * editedApps]model.Object
		var markers [2 * editedApps]string
		for i := range edits {
			edits[i], markers[i] = edit(shape, i%editedApps*apps/editedApps, i)
		}
		step := 0
		for b.Loop() {
			if s.apply(b, edits[step%len(edits)]); len(s.held) != 1 {
				b.Fatalf("edit %d changed %d resources", step, len(s.held))
			}
			step++
		}
		s.mustHold(b, 1, markers[(step-1)%len(edits)])
	})
}

func BenchmarkRouteChange(b *testing.B) {
	benchmarkEdits(b, func(shape workload.Shape, app, version int) (model.Object, string) {
		if shape == workload.Ingresses {
			ingress := workload.Ingress(app)
			path := &ingress.Spec.Rules[0].HTTP.Paths[0].Path
			*path += fmt.Sprintf("/edit-%03d", version)
			return ingress, *path
		}
		route := workload.Route(shape, app)
		route.Generation = int64(version + 1)
		path := route.Spec.Rules[0].Matches[0].Path.Value
		*path += fmt.Sprintf("/edit-%03d", version)
		return route, *path
	})
}

func BenchmarkEndpointChange(b *testing.B) {
	benchmarkEdits(b, func(_ workload.Shape, app, version int) (model.Object, string) {
		slice := workload.EndpointSlice(app)
		slice.Endpoints[0].Addresses[0] = fmt.Sprint("127.255.0.", version+1)
		return slice, slice.Endpoints[0].Addresses[0]
	})
}

func BenchmarkSecondProxy(b *testing.B) {
	forEachWorkload(b, func(b *testing.B, shape workload.Shape, apps int) {
		s := startFor(b, shape.Proxy(), workload.Objects(shape, apps))
		s.proxy.Labels = "pod=second"
		for b.Loop() {
			s.fetchAll(b)
		}
		s.mustHoldAll(b, shape, apps)
	})
}
