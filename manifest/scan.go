package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/xdskit/xdskit/internal/yamlfile"
)

// timestampGranularity is the coarsest in common use, that of FAT.
const timestampGranularity = 2 * time.Second

var errNotRegular = errors.New("is no longer a regular file")

// place names a source. Two watched paths may lead to one file, which then counts twice.
type place struct {
	// root is the index of the watched path.
	root int
	path string
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.root, other.root), compareWalkOrder(p.path, other.path))
}

// sighting is what a scan found at a place: its bytes, or else the source's err.
type sighting struct {
	source
	data []byte
	// since is when the file was first seen with this info.
	since time.Time
	// aged says that any write after the reading of data must change info.
	aged bool
}

func (s *sighting) equal(other *sighting) bool {
	return s == other || s != nil && other != nil &&
		sameInfo(s.info, other.info) && sameError(s.err, other.err) && bytes.Equal(s.data, other.data)
}

// isStream reports whether the source can be read only once, as a pipe.
func (s *sighting) isStream() bool {
	return s != nil && s.err == nil && (s.info == nil || !s.info.Mode().IsRegular())
}

// mayBeMidSave reports whether the place looks as it does while an editor saves it.
func (s *sighting) mayBeMidSave() bool { return s == nil || len(s.data) == 0 }

func sameInfo(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

func sameError(a, b error) bool {
	return (a == nil) == (b == nil) && (a == nil || a.Error() == b.Error())
}

// scanner looks at the watched paths again and again, and reads as little as it can.
type scanner struct {
	loader Loader
	paths  []string
	// seen is the result of the last scan.
	seen map[place]*sighting
}

// scan returns the places that differ from the last scan.
func (s *scanner) scan(now time.Time) (changed []place) {
	seen := make(map[place]*sighting, len(s.seen))
	for root, path := range s.paths {
		if at := (place{root, path}); s.seen[at].isStream() {
			seen[at] = s.seen[at]
			continue
		}
		for _, from := range findSources(path) {
			at := place{root, from.path}
			seen[at] = s.look(from, s.seen[at], now)
			if !seen[at].equal(s.seen[at]) {
				changed = append(changed, at)
			}
		}
	}
	for at := range s.seen {
		if seen[at] == nil {
			changed = append(changed, at)
		}
	}
	s.seen = seen
	return changed
}

func (s *scanner) look(from source, last *sighting, now time.Time) *sighting {
	next := &sighting{source: from, since: now}
	if last != nil && sameInfo(from.info, last.info) {
		if last.aged {
			return last
		}
		next.since = last.since
	}
	if s.seen != nil && from.info != nil && !from.info.Mode().IsRegular() { // opening a pipe may block for ever
		next.err = fileError(from.path, errNotRegular)
		return next
	}
	next.data, next.err = s.loader.read(from)
	// A failure may pass with no change of info, unless the size is its cause.
	if from.info != nil && (next.err == nil || from.info.Size() > yamlfile.MaxFileSize) {
		// The second term is for a time stamp in the future.
		next.aged = max(now.Sub(from.info.ModTime()), now.Sub(next.since)) > timestampGranularity
	}
	if last != nil && bytes.Equal(next.data, last.data) {
		next.data = last.data // keep one copy
	}
	return next
}
