package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/wire"
)

// A monitor holds a server's metrics and readiness.
type monitor struct {
	registry *prometheus.Registry
	ready    atomic.Bool

	proxies, problems, unreadableFiles prometheus.Gauge
	responses, bytes, rejections       *prometheus.CounterVec
	translation                        prometheus.Histogram
}

func gauge(name, help string) prometheus.GaugeOpts {
	return prometheus.GaugeOpts{Namespace: "xdskit", Name: name, Help: help}
}

func counter(name, help string) prometheus.CounterOpts {
	return prometheus.CounterOpts(gauge(name, help))
}

func newMonitor() *monitor {
	m := &monitor{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := promauto.With(m.registry)
	byType := []string{"type"}

	m.proxies = metrics.NewGauge(gauge("proxies", "Connected proxies."))
	m.problems = metrics.NewGauge(gauge("problems", "Problems in the current objects."))
	m.unreadableFiles = metrics.NewGauge(gauge("unreadable_files", "Files that are served from their last good content."))
	m.responses = metrics.NewCounterVec(counter("responses_total", "Responses sent."), byType)
	m.bytes = metrics.NewCounterVec(counter("response_bytes_total", "Bytes of resources sent."), byType)
	m.rejections = metrics.NewCounterVec(counter("rejections_total", "Distinct responses that proxies refused."), byType)
	for _, typeURL := range wire.CoreTypes() { // so that the first one shows as an increase
		m.rejections.WithLabelValues(typeLabel(typeURL))
	}
	m.translation = metrics.NewHistogram(prometheus.HistogramOpts{
		Namespace: "xdskit", Name: "translation_seconds", Help: "Time to bring every proxy class up to date with a change.",
		Buckets: prometheus.ExponentialBuckets(0.0001, 4, 9),
	})
	return m
}

// count adds a cache's own figures.
func (m *monitor) count(c *cache.Cache) {
	metrics := promauto.With(m.registry)
	metrics.NewGaugeFunc(gauge("cache_classes", "Proxy classes in the cache."), func() float64 { return float64(c.Stats().Classes) })
	metrics.NewCounterFunc(counter("cache_hits_total", "Requests for a class that was cached."), func() float64 { return float64(c.Stats().Hits) })
	metrics.NewCounterFunc(counter("cache_misses_total", "Requests that built a class."), func() float64 { return float64(c.Stats().Misses) })
	metrics.NewCounterFunc(counter("rebuilds_total", "Steps of translation that have run."), func() float64 { return float64(c.Stats().Rebuilds.Total) })
}

// typeLabel keeps clients from minting labels.
func typeLabel(typeURL string) string {
	if !slices.Contains(wire.CoreTypes(), typeURL) {
		return "other"
	}
	return typeURL[strings.LastIndex(typeURL, ".")+1:]
}

func (m *monitor) callbacks() ads.Callbacks {
	return ads.Callbacks{
		Connected:    func(ads.Client) { m.proxies.Inc() },
		Disconnected: func(ads.Client) { m.proxies.Dec() },
		Sent: func(_ ads.Client, push ads.Push) {
			m.responses.WithLabelValues(typeLabel(push.TypeURL)).Inc()
			m.bytes.WithLabelValues(typeLabel(push.TypeURL)).Add(float64(push.Bytes))
		},
		Rejected: func(_ ads.Client, rejection ads.Rejection) {
			m.rejections.WithLabelValues(typeLabel(rejection.TypeURL)).Inc()
		},
	}
}

func (m *monitor) stored(elapsed time.Duration, problems, unreadableFiles int) {
	m.translation.Observe(elapsed.Seconds())
	m.problems.Set(float64(problems))
	m.unreadableFiles.Set(float64(unreadableFiles))
	m.ready.Store(true)
}

// serve answers on listener until ctx ends.
func (m *monitor) serve(ctx context.Context, listener net.Listener) error {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !m.ready.Load() {
			http.Error(w, "the first set is still loading", http.StatusServiceUnavailable)
		}
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports what matters
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
