// Package memo reruns only what a change affects.
//
// A [Unit] is a memoised function. All that it reads goes through its [Run],
// which records the read, so nobody lists dependencies by hand. Units emit
// entries into an [Index], and a [Loop] runs a function for each entry of a
// bucket. [Graph.Settle] reruns whatever read something that changed, stops
// where an output is unchanged, and collects what nobody holds.
//
// Work is done in the order in which units and loops were declared. The result
// is the same in any order, but each runs only once if it is declared after
// those that it reads or that keep it.
//
// A graph has one user at a time.
package memo

// Graph holds the units, indexes and loops declared on it. The zero value is
// ready to use.
type Graph struct {
	// Complete, if set, is called before values are compared and before Settle
	// returns. Units may then give values that are still being filled in.
	Complete func()

	stages []*stage
	// firstBusy is at or before the first stage with queued nodes.
	firstBusy int
	idleRuns  []*Run
}

// A stage is one declaration, with those of its nodes that need attention.
type stage struct {
	graph *Graph
	order int
	queue []*node
	head  int
	runs  uint64
	live  int
}

func (g *Graph) newStage() *stage {
	s := &stage{graph: g, order: len(g.stages)}
	g.stages = append(g.stages, s)
	return s
}

// resetQueue keeps the room that small edits need, and frees that of a large batch.
func (s *stage) resetQueue() {
	const keptRoom = 256
	if s.queue, s.head = s.queue[:0], 0; cap(s.queue) > keptRoom {
		s.queue = nil
	}
}

// Settle brings every held node up to date and collects the others.
func (g *Graph) Settle() {
	for g.firstBusy < len(g.stages) {
		s := g.stages[g.firstBusy]
		if s.head == len(s.queue) {
			s.resetQueue()
			g.firstBusy++
			continue
		}
		n := s.queue[s.head]
		s.queue[s.head] = nil
		s.head++
		n.queued = false
		if n.held() {
			n.refresh()
		} else {
			n.collect()
		}
	}
	g.complete()
}

func (g *Graph) complete() {
	if g.Complete != nil {
		g.Complete()
	}
}

// Runs returns how many times any unit or loop body has run.
func (g *Graph) Runs() uint64 {
	var total uint64
	for _, s := range g.stages {
		total += s.runs
	}
	return total
}

// Size returns the number of live units, buckets and loop bodies.
func (g *Graph) Size() int {
	var total int
	for _, s := range g.stages {
		total += s.live
	}
	return total
}
