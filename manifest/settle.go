package manifest

const (
	// restlessScans is how many scans in a row a file must differ in to be no longer waited for.
	restlessScans = 4
	// maxUnsettledScans bounds the wait when it is a different file each time.
	maxUnsettledScans = 8
)

// settler decides when changes are complete. It waits for all files together, since
// an object may be on its way from one to another.
type settler struct {
	// streaks counts, for each place that differed in the last scan, the scans in a row that it did.
	streaks map[place]int
	waited  int
}

// ready takes the places that a scan found changed, and reports whether to accept that scan.
func (s *settler) ready(changed []place) bool {
	if len(changed) == 0 && len(s.streaks) == 0 {
		return false
	}
	streaks := make(map[place]int, len(changed))
	settled := true
	for _, at := range changed {
		streaks[at] = s.streaks[at] + 1
		settled = settled && streaks[at] >= restlessScans
	}
	s.streaks = streaks
	if s.waited++; !settled && s.waited < maxUnsettledScans {
		return false
	}
	s.waited = 0
	return true
}

func (s *settler) isChanging(at place) bool { return s.streaks[at] > 0 }
