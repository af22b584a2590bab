package manifest

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/xdskit/xdskit/internal/parallel"
	"github.com/xdskit/xdskit/model"
)

const (
	minScanPause = 100 * time.Millisecond
	// pausePerScanTime holds scanning to a tenth of the time.
	pausePerScanTime = 9
)

// Update is the content of the watched paths at one moment.
type Update struct {
	Set model.Set
	// Problems are as [Loader.Load] gives them.
	Problems []model.Problem
	// Errors has one for each path or file that cannot be read now.
	Errors []error
}

// Watch loads the paths as [Loader.Load] does, and returns the error if that fails.
// Otherwise it calls update, and again after each change, on the caller's goroutine.
// It returns nil when ctx ends. Each Set is derived from the one before.
//
// It scans the paths every 100 ms, or less often if a scan takes over 11 ms. A change
// counts once two scans in a row agree, which hides the steps of saving a file. Files
// that keep changing are taken as they are after four to eight scans, unless they
// are empty or missing just then.
//
// A file that cannot be read or parsed keeps its last good content and is in Errors.
// So does a file or folder that is named directly and vanishes. A file that is deleted
// from a folder loses its objects. The path "-" and pipes are read once.
func (l *Loader) Watch(ctx context.Context, paths []string, update func(Update)) error {
	w, err := newWatcher(l, paths, time.Now())
	if err != nil {
		return err
	}
	update(w.current())
	var lastScanTime time.Duration
	for pause := minScanPause; sleep(ctx, pause); {
		start := time.Now()
		changed := w.scanner.scan(start)
		scanTime := time.Since(start)
		// One slow scan is more likely a busy machine than a large tree.
		pause, lastScanTime = max(minScanPause, pausePerScanTime*min(scanTime, lastScanTime)), scanTime
		if w.advance(changed) && ctx.Err() == nil {
			update(w.current())
		}
	}
	return nil
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// watcher turns scans into updates.
type watcher struct {
	namespace string
	scanner   scanner
	settler   settler

	contents map[place]content
	merged   merged
	errs     []error
}

// content is what was last accepted from a place.
type content struct {
	// good is the last version that parsed, if any.
	good *file
	// from is the last sighting, and err is why that gave no file.
	from *sighting
	err  error
}

func newWatcher(l *Loader, paths []string, now time.Time) (*watcher, error) {
	namespace, err := l.namespace()
	if err != nil {
		return nil, err
	}
	w := &watcher{namespace: namespace, scanner: scanner{loader: *l, paths: slices.Clone(paths)}}
	w.scanner.scan(now)
	w.accept()
	if len(w.errs) > 0 {
		return nil, w.errs[0]
	}
	return w, nil
}

func (w *watcher) current() Update {
	return Update{Set: w.merged.set, Problems: slices.Clone(w.merged.problems), Errors: slices.Clone(w.errs)}
}

// advance takes the result of a scan, and reports whether there is a new update.
func (w *watcher) advance(changed []place) bool {
	return w.settler.ready(changed) && w.accept()
}

// accept makes the last scan current, and reports whether that made a difference.
func (w *watcher) accept() bool {
	w.contents = w.nextContents()
	var files []*file
	var errs []error
	reported := map[string]bool{}
	for _, at := range slices.SortedFunc(maps.Keys(w.contents), place.compare) {
		c := w.contents[at]
		if c.good != nil {
			files = append(files, c.good)
		}
		if c.err != nil && !reported[c.err.Error()] {
			reported[c.err.Error()] = true
			errs = append(errs, c.err)
		}
	}
	changed, err := w.merged.replace(files)
	if err != nil {
		errs = append(errs, err)
	}
	changed = changed || !slices.EqualFunc(errs, w.errs, sameError)
	w.errs = errs
	return changed
}

func (w *watcher) nextContents() map[place]content {
	seen := w.scanner.seen
	next := make(map[place]content, len(seen))
	for at, last := range w.contents {
		if w.isMidSave(at) {
			next[at] = last
		} else if seen[at] == nil && w.isOutOfReach(at) {
			next[at] = content{good: last.good} // the folder has the error
		}
	}
	places := slices.DeleteFunc(slices.Collect(maps.Keys(seen)), w.isMidSave)
	for i, c := range parallel.Map(places, func(at place) content { return w.contents[at].after(seen[at], w.namespace) }) {
		next[places[i]] = c
	}
	return next
}

func (w *watcher) isMidSave(at place) bool {
	return w.settler.isChanging(at) && w.scanner.seen[at].mayBeMidSave()
}

// isOutOfReach reports whether a place lies in a folder that the last scan could not list.
func (w *watcher) isOutOfReach(at place) bool {
	failed := func(path string) bool {
		folder := w.scanner.seen[place{at.root, path}]
		return folder != nil && folder.err != nil
	}
	for path := at.path; path != filepath.Dir(path); path = filepath.Dir(path) {
		if failed(filepath.Dir(path)) {
			return true
		}
	}
	return failed(w.scanner.paths[at.root]) // it may be spelt in a way that Dir never gives
}

// after returns the content once a sighting is accepted. It parses only new bytes.
func (c content) after(now *sighting, namespace string) content {
	switch {
	case now.err != nil:
		c.err = now.err
	case c.from == nil || c.from.err != nil || !bytes.Equal(c.from.data, now.data):
		var parsed *file
		if parsed, c.err = parseSource(now.source, now.data, namespace); c.err == nil {
			c.good = parsed
		}
	}
	c.from = now
	return c
}
