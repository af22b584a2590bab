package cache_test

import (
	"testing"
	"time"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
)

// BenchmarkGrowth builds each crowd cold at two sizes, one ten times the other. It reports how many
// times the time and the output grow. The small one is built ten times and kept, so that both leave
// the garbage collector and the processor's caches the same amount of memory.
func BenchmarkGrowth(b *testing.B) {
	const small, factor = 500, 10
	for _, crowd := range workload.Crowds() {
		b.Run(crowd.Name, func(b *testing.B) {
			few, many := must(crowd.Objects(small)), must(crowd.Objects(small*factor))
			var ofFew, ofMany coldBuilds
			for b.Loop() {
				ofFew.run(crowd.Proxy, few, factor)
				ofMany.run(crowd.Proxy, many, 1)
			}
			if ofMany.bytes+ofMany.problems <= ofFew.bytes+ofFew.problems {
				b.Fatal("the larger input gave no more than the smaller")
			}
			if ofMany.problems > 0 && crowd.Name != "one-path" {
				b.Fatalf("got %d problems, so refusals were timed", ofMany.problems)
			}
			timeGrowth, outputGrowth := factor*ofMany.elapsed.Seconds()/ofFew.elapsed.Seconds(), float64(ofMany.bytes)/float64(ofFew.bytes)
			if timeGrowth > 2*max(factor, outputGrowth) { // quadratic work nears 100
				b.Errorf("the time grew %.1f times, and the output %.1f times", timeGrowth, outputGrowth)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ofMany.elapsed.Microseconds())/1000/float64(b.N), "ms/5000")
			b.ReportMetric(timeGrowth, "time-growth")
			b.ReportMetric(outputGrowth, "output-growth")
		})
	}
}

type coldBuilds struct {
	elapsed time.Duration
	// bytes and problems are those of the last.
	bytes, problems int
}

func (c *coldBuilds) run(proxy model.Proxy, objects []model.Object, times int) {
	kept := make([]*cache.Cache, times)
	liveHeap()
	start := time.Now()
	for i := range kept {
		kept[i] = must(cache.New(model.Options{}))
		kept[i].Store(must(model.NewSet(objects...)))
		result := must(kept[i].Get(proxy))
		c.bytes, c.problems = 0, len(result.Problems())
		for _, typeURL := range typeURLs {
			for _, resource := range result.Resources(typeURL) {
				c.bytes += len(resource.Encoded())
			}
		}
	}
	c.elapsed += time.Since(start)
}
