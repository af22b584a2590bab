package memo

import "slices"

// Run records what one execution reads, keeps and emits. It is valid only until
// the function that received it returns.
type Run struct {
	node      *node
	reads     []edge
	emissions []emission
}

// recentReads is how far back a repeated read is looked for. One that is missed
// costs only a second edge.
const recentReads = 8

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
	read := edge{from: r.node, to: target, version: target.version, keepOnly: keepOnly}
	if !slices.Contains(r.reads[max(0, len(r.reads)-recentReads):], read) {
		r.reads = append(r.reads, read)
	}
}

// previousEmission returns what the last run emitted at this point.
func (r *Run) previousEmission() emission {
	if at := len(r.emissions); at < len(r.node.emissions) {
		return r.node.emissions[at]
	}
	return nil
}

func (r *Run) finish() {
	r.commitReads()
	r.commitEmissions()
	clear(r.reads)
	clear(r.emissions)
	graph := r.node.stage.graph
	*r = Run{reads: r.reads[:0], emissions: r.emissions[:0]}
	graph.idleRuns = append(graph.idleRuns, r)
}

func (r *Run) commitReads() {
	n := r.node
	sameTarget := func(a, b edge) bool { return a.to == b.to && a.keepOnly == b.keepOnly }
	if !slices.EqualFunc(n.reads, r.reads, sameTarget) {
		previous := n.reads
		n.reads = slices.Clone(r.reads)
		for i := range n.reads {
			n.reads[i].link()
		}
		unlinkAll(previous)
	}
	// A unit that this run called may have changed what the run had read before.
	for _, read := range r.reads {
		if !read.keepOnly && read.version != read.to.version {
			n.invalidate()
		}
	}
}

func (r *Run) commitEmissions() {
	n := r.node
	for i, previous := range n.emissions {
		if i >= len(r.emissions) || r.emissions[i] != previous {
			previous.retract()
		}
	}
	clear(n.emissions)
	n.emissions = append(n.emissions[:0], r.emissions...)
}
