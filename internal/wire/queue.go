package wire

// A smaller batch is not worth waking another core for.
const batchSize = 128

// Queue hands out parts and resources at once, and fills them later, in order.
// Building and marshalling protos is a third of a large translation, and so moves
// to another core, while a small edit stays on the caller's.
//
// Until Wait returns, a part may only be passed on, or be a child of a later one.
// A queue has one user at a time. The zero value is ready to use.
type Queue struct {
	encoder Encoder
	batch   []job
	// running is closed once the last batch that was started is done.
	running chan struct{}
}

type job struct {
	part   *Part
	encode func(*Encoder) Part
}

// Part returns the one that encode will make. Encode may run on another goroutine,
// so nobody may modify what it reads.
func (q *Queue) Part(encode func(*Encoder) Part) *Part {
	part := new(Part)
	q.add(job{part, encode})
	return part
}

// Resource is Part for a whole resource, whose name and type can be read at once.
func (q *Queue) Resource(typeURL, name string, encode func(*Encoder) Part) *Resource {
	resource := &Resource{typeURL: typeURL, name: name}
	q.add(job{&resource.content, encode})
	return resource
}

func (q *Queue) add(j job) {
	if q.batch = append(q.batch, j); len(q.batch) < batchSize {
		return
	}
	batch, previous, done := q.batch, q.running, make(chan struct{})
	q.batch, q.running = make([]job, 0, batchSize), done
	go func() {
		defer close(done)
		q.run(batch, previous)
	}()
}

// Wait fills all that the queue has handed out.
func (q *Queue) Wait() {
	q.run(q.batch, q.running)
	clear(q.batch)
	q.batch, q.running = q.batch[:0], nil
}

func (q *Queue) run(batch []job, after <-chan struct{}) {
	if after != nil {
		<-after
	}
	for _, j := range batch {
		*j.part = j.encode(&q.encoder)
	}
}
