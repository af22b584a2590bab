package memo

// A node is what the graph knows of one unit, bucket or loop body.
type node struct {
	stage     *stage
	body      body
	reads     []edge
	emissions []emission
	// holders is the list of the edges that point here.
	holders *edge
	version uint32
	pinned  bool
	stale   bool
	queued  bool
	// announced is set while every reader of a bucket already knows of a change.
	announced bool
}

type body interface {
	// execute reports whether the output changed.
	execute(*Run) bool
	forget()
}

type emission interface{ retract() }

// An edge holds its target alive. Edges live in their reader's slice and are
// linked into their target's list, so adding or removing one takes constant time.
type edge struct {
	// reader is nil if the edge only keeps its target, and carries no changes.
	reader, target *node
	prev, next     *edge
}

func (n *node) init(s *stage, b body) {
	n.stage, n.body = s, b
	s.live++
}

func (n *node) held() bool { return n.pinned || n.holders != nil }

func (n *node) enqueue() {
	if n.queued {
		return
	}
	n.queued = true
	n.stage.queue = append(n.stage.queue, n)
	n.stage.graph.firstBusy = min(n.stage.graph.firstBusy, n.stage.order)
}

func (n *node) invalidate() {
	n.stale = true
	n.enqueue()
}

func (n *node) unpin() {
	n.pinned = false
	n.enqueue()
}

func (n *node) announceChange() {
	n.version++
	for e := n.holders; e != nil; e = e.next {
		if e.reader != nil {
			e.reader.invalidate()
		}
	}
}

func (n *node) refresh() {
	if !n.stale {
		return
	}
	n.stale = false
	n.stage.runs++
	run := n.stage.graph.startRun(n)
	changed := n.body.execute(run)
	run.finish()
	if changed {
		n.announceChange()
	}
}

func (n *node) collect() {
	unlinkAll(n.reads)
	for _, e := range n.emissions {
		e.retract()
	}
	n.stage.live--
	n.body.forget()
}

func (e *edge) link() {
	if e.next = e.target.holders; e.next != nil {
		e.next.prev = e
	}
	e.target.holders = e
}

func unlinkAll(edges []edge) {
	for i := range edges {
		e := &edges[i]
		if e.prev != nil {
			e.prev.next = e.next
		} else {
			e.target.holders = e.next
		}
		if e.next != nil {
			e.next.prev = e.prev
		}
		if !e.target.held() {
			e.target.enqueue()
		}
	}
}
