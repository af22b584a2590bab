package trie

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/utils/ptr"
)

func TestVersionsAgreeWithPlainMaps(t *testing.T) {
	hashes := map[string]func(int) uint64{
		"spread":            func(k int) uint64 { return uint64(k) * 0x9e3779b97f4a7c15 },
		"colliding":         func(k int) uint64 { return uint64(k % 7) },
		"differing at last": func(k int) uint64 { return uint64(k%16) << 60 },
	}
	for name, hash := range hashes {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var editor Editor[int, int]
			plain := map[int]int{}
			versions, wants := []Map[int, int]{{}}, []map[int]int{{}}
			for range 200 {
				for range random.IntN(30) {
					key := random.IntN(150)
					if random.IntN(2) == 0 {
						editor.delete(hash(key), key)
						delete(plain, key)
						continue
					}
					plain[key] = 1 + random.IntN(3)
					editor.set(hash(key), key, plain[key])
				}
				versions, wants = append(versions, editor.Map()), append(wants, maps.Clone(plain))
			}

			for i, version := range versions {
				if d := cmp.Diff(wants[i], maps.Collect(version.All())); d != "" || version.Len() != len(wants[i]) {
					t.Fatalf("version %d has length %d and differs:\n%s", i, version.Len(), d)
				}
				for key := range 150 {
					if got, _ := version.get(hash(key), key); got != wants[i][key] {
						t.Fatalf("version %d: key %d is %d, want %d", i, key, got, wants[i][key])
					}
				}
				other := random.IntN(len(versions))
				patched := maps.Clone(wants[other])
				for change := range Diff(versions[other], version) {
					if ptr.Deref(change.Old, 0) != patched[*change.Key] || change.Old == change.New {
						t.Fatalf("wrong change %+v", change)
					}
					patched[*change.Key] = ptr.Deref(change.New, 0)
				}
				maps.DeleteFunc(patched, func(_, value int) bool { return value == 0 })
				if d := cmp.Diff(wants[i], patched); d != "" {
					t.Fatalf("version %d plus its diff is not version %d:\n%s", other, i, d)
				}
			}
		})
	}
}

func TestDeletingEverythingFreesEveryBranch(t *testing.T) {
	var editor Editor[int, int]
	for key := range 1000 {
		editor.Set(key, 1)
	}
	for key := range 1000 {
		editor.Delete(key)
	}
	if editor.Map() != (Map[int, int]{}) {
		t.Error("an emptied map still holds branches")
	}
}
