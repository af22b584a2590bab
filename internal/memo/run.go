package memo

import "slices"

// Run records what one execution reads, keeps and emits. It is valid only until
// the function that received it returns.
type Run struct {
	node      *node
	reads     []read
	emissions []emission
	// cursor follows the last reused emission in the node's own list.
	cursor int
}

type read struct {
	target *node
	// version is the target's at the time.
	version  uint32
	keepOnly bool
}

const (
	// recentReads is how far back a repeated read is looked for. One that is missed
	// costs only a second edge.
	recentReads = 8
	// emissionWindow is how far a repeated emission is looked for. One that is missed
	// only has its bucket's readers rerun.
	emissionWindow = 16
)

func (g *Graph) startRun(n *node) *Run {
	last := len(g.idleRuns) - 1
	if last < 0 {
		return &Run{node: n}
	}
	run := g.idleRuns[last]
	g.idleRuns = g.idleRuns[:last]
	run.node = n
	return run
}

func (r *Run) record(target *node, keepOnly bool) {
	next := read{target: target, version: target.version, keepOnly: keepOnly}
	if !slices.Contains(r.reads[max(0, len(r.reads)-recentReads):], next) {
		r.reads = append(r.reads, next)
	}
}

// reuse takes one of the last run's emissions that is the same, if there is one.
// Units emit in a steady order, so it looks only near the last one that it took.
func (r *Run) reuse(same func(emission) bool) emission {
	previous := r.node.emissions
	for distance := range min(emissionWindow, len(previous)) {
		for _, at := range [...]int{r.cursor + distance, r.cursor - distance - 1} {
			if at < 0 || at >= len(previous) || previous[at] == nil || !same(previous[at]) {
				continue
			}
			taken := previous[at]
			previous[at], r.cursor = nil, at+1
			return taken
		}
	}
	return nil
}

func (r *Run) finish() {
	r.commitReads()
	r.commitEmissions()
	clear(r.reads)
	clear(r.emissions)
	graph := r.node.stage.graph
	r.node, r.reads, r.emissions, r.cursor = nil, r.reads[:0], r.emissions[:0], 0
	graph.idleRuns = append(graph.idleRuns, r)
}

func (r *Run) commitReads() {
	n := r.node
	sameTarget := func(e edge, next read) bool { return e.target == next.target && (e.reader == nil) == next.keepOnly }
	if !slices.EqualFunc(n.reads, r.reads, sameTarget) {
		previous := n.reads
		n.reads = make([]edge, len(r.reads))
		for i, next := range r.reads {
			e := &n.reads[i]
			if e.target = next.target; !next.keepOnly {
				e.reader = n
			}
			e.link()
		}
		unlinkAll(previous)
	}
	// A unit that this run called may have changed what the run had read before.
	for _, read := range r.reads {
		if !read.keepOnly && read.version != read.target.version {
			n.invalidate()
		}
	}
}

func (r *Run) commitEmissions() {
	n := r.node
	for _, previous := range n.emissions {
		if previous != nil {
			previous.retract()
		}
	}
	clear(n.emissions)
	n.emissions = append(n.emissions[:0], r.emissions...)
}
