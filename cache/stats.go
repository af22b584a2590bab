package cache

import "github.com/xdskit/xdskit/internal/engine"

// Stats counts what a cache has done since it was made.
type Stats struct {
	// Hits are the calls of Get and Watch for a class that was there, and Misses those that built one.
	Hits, Misses uint64
	Evictions    uint64
	// Classes is the number held now.
	Classes  int
	Rebuilds Rebuilds
}

// Rebuilds counts how many times each kind of thing was built, first builds included.
type Rebuilds struct {
	// Routes counts a gateway's route objects, each with all of its rules. In a mesh,
	// VirtualHosts counts hosts, each with all of its ports.
	Routes, VirtualHosts, RouteConfigs uint64
	Clusters, LoadAssignments          uint64
	FilterChains, Listeners, Secrets   uint64
	// Total counts every step of translation, those above among them.
	Total uint64
}

// Stats returns the counts so far.
func (c *Cache) Stats() Stats {
	c.state.RLock()
	defer c.state.RUnlock()
	stats := c.stats
	ids := map[engine.Class]bool{}
	for _, known := range c.classes {
		ids[known.id] = true
	}
	stats.Hits, stats.Classes = c.hits.Load(), len(ids)
	return stats
}

// rebuilds needs the build lock.
func (c *Cache) rebuilds() Rebuilds {
	now, earlier := c.engine.Counts(), c.retired
	return Rebuilds{
		Routes:          earlier.Routes + now.Routes,
		VirtualHosts:    earlier.VirtualHosts + now.VirtualHosts,
		RouteConfigs:    earlier.RouteConfigs + now.RouteConfigs,
		Clusters:        earlier.Clusters + now.Clusters,
		LoadAssignments: earlier.LoadAssignments + now.LoadAssignments,
		FilterChains:    earlier.FilterChains + now.FilterChains,
		Listeners:       earlier.Listeners + now.Listeners,
		Secrets:         earlier.Secrets + now.Secrets,
		Total:           earlier.Total + now.Total,
	}
}
