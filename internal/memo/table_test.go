package memo

import "testing"

type named struct{ name string }

func (n *named) has(name string) bool { return n.name == name }

func TestATableTellsApartKeysWithOneHash(t *testing.T) {
	const hash = 7
	for _, leaving := range []string{"a", "b", "c"} {
		var nodes table[string, *named]
		for _, name := range []string{"a", "b", "c"} {
			nodes.add(hash, name, &named{name})
		}
		nodes.remove(hash, leaving)
		nodes.add(hash, "d", &named{"d"})
		for _, name := range []string{"a", "b", "c", "d"} {
			if n, found := nodes.find(hash, name); found != (name != leaving) || found && n.name != name {
				t.Errorf("without %s, %s is %v", leaving, name, n)
			}
		}
	}
}
