package cache_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const meshApps = 5000

var meshTypeURLs = []string{translate.ClusterType, translate.EndpointType, translate.ListenerType, translate.RouteType, translate.NameTableType}

// A meshSession is a cache with some sidecars, and the results that they last saw.
type meshSession struct {
	cache   *cache.Cache
	set     model.Set
	proxies []model.Proxy
	results []*translate.Result
	// sent counts the resources and bytes that the last step gave all of them.
	sent, sentBytes int
}

func startMesh(objects []model.Object, proxies []model.Proxy) *meshSession {
	s := &meshSession{cache: must(cache.New(model.Options{})), set: must(model.NewSet(objects...)), proxies: proxies}
	s.cache.Store(s.set)
	for _, proxy := range proxies {
		result := must(s.cache.Get(proxy))
		s.results = append(s.results, result)
		for _, typeURL := range meshTypeURLs {
			s.send(result.Resources(typeURL))
		}
	}
	return s
}

func (s *meshSession) send(resources []*translate.Resource) {
	for _, resource := range resources {
		s.sent, s.sentBytes = s.sent+1, s.sentBytes+len(resource.Encoded())
	}
}

func (s *meshSession) store(edited model.Object) {
	s.set = must(s.set.With(edited))
	s.cache.Store(s.set)
}

func (s *meshSession) apply(edited model.Object) {
	s.store(edited)
	s.sent, s.sentBytes = 0, 0
	for i, proxy := range s.proxies {
		now := must(s.cache.Get(proxy))
		for _, changes := range translate.Diff(s.results[i], now) {
			s.send(changes.Changed)
		}
		s.results[i] = now
	}
}

// BenchmarkMeshCold reports the heap that is left once every class has been sent all its bytes.
func BenchmarkMeshCold(b *testing.B) {
	all := workload.Sidecars(meshApps)
	for _, proxies := range [][]model.Proxy{all[:1], all} {
		b.Run(fmt.Sprint("classes/", len(proxies)), func(b *testing.B) {
			before := liveHeap()
			objects := workload.Mesh(meshApps)
			for b.Loop() {
				startMesh(objects, proxies)
			}
			s := startMesh(objects, proxies)
			b.ReportMetric((liveHeap()-before)/megabyte, "heap-MB")
			b.ReportMetric(float64(s.sentBytes)/megabyte, "output-MB")
			if last := s.results[len(proxies)-1]; len(last.Problems()) > 0 || len(last.Clusters("outbound|80||"+workload.Host(meshApps-1))) != 1 {
				b.Fatalf("the last app is missing, or there are problems: %v", last.Problems())
			}
			runtime.KeepAlive(objects)
		})
	}
}

// benchmarkMeshEdits alternates between two versions of an object, for 50 classes.
func benchmarkMeshEdits(b *testing.B, versions [2]model.Object, sentToEach int, want cache.Rebuilds) {
	s := startMesh(workload.Mesh(meshApps), workload.Sidecars(meshApps))
	step := 0
	for b.Loop() {
		s.apply(versions[step%2])
		step++
	}
	got := rebuildsOf(s.cache, func() { s.apply(versions[step%2]) })
	if got.Total = 0; got != want || s.sent != sentToEach*len(s.proxies) {
		b.Fatalf("built %+v and sent %d resources, want %+v and %d to each class", got, s.sent, want, sentToEach)
	}
}

func BenchmarkMeshEndpointChange(b *testing.B) {
	moved := workload.PodSlice(7)
	moved.Endpoints[0].Addresses[0] = "127.255.0.1"
	benchmarkMeshEdits(b, [2]model.Object{moved, workload.PodSlice(7)}, 1, cache.Rebuilds{LoadAssignments: 1})
}

func BenchmarkMeshRouteChange(b *testing.B) {
	// The host is planned for the mesh and for its own namespace, and each class has its own short names.
	want := cache.Rebuilds{VirtualHosts: 2, RouteConfigs: 1 + meshApps/100}
	benchmarkMeshEdits(b, [2]model.Object{workload.VirtualService(10, 50), workload.VirtualService(10, 10)}, 1, want)
}

func BenchmarkMeshPodChange(b *testing.B) {
	restarted := workload.Pod(7, 0)
	restarted.Status.ContainerStatuses = []corev1.ContainerStatus{{RestartCount: 1}}
	benchmarkMeshEdits(b, [2]model.Object{restarted, workload.Pod(7, 0)}, 0, cache.Rebuilds{})
}

// BenchmarkMeshSubsetDelta adds or drops a subset for all 50 classes, and has one ask what to send.
func BenchmarkMeshSubsetDelta(b *testing.B) {
	s := startMesh(workload.Mesh(meshApps), workload.Sidecars(meshApps))
	versions := [2]model.Object{workload.DestinationRule(10, "v1", "v2", "v3"), workload.DestinationRule(10, "v1", "v2")}
	added := "outbound|80|v3|" + workload.Host(10)
	before := names(s.results[0].Resources(translate.ClusterType))
	watched := [2][]string{before, append(slices.Clip(before), added)}
	step := 0
	for b.Loop() {
		s.store(versions[step%2])
		now := must(s.cache.Get(s.proxies[0]))
		delta := now.DeltaClusters(s.results[0], watched[step%2])
		if len(delta.Changed)+len(delta.Removed) != 1 || step%2 == 0 && delta.Changed[0].Name != added {
			b.Fatalf("got %v", delta)
		}
		s.results[0], step = now, step+1
	}
	s.store(versions[1])
	if got := rebuildsOf(s.cache, func() { s.store(versions[0]) }); got.Clusters != 1 {
		b.Fatalf("adding a subset built %d clusters", got.Clusters)
	}
}
