package ingress

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/annotations.md")

const (
	pagePath = "../../../docs/annotations.md"
	preamble = `# Annotations

<!-- Made from the table in internal/source/ingress: go test ./internal/source/ingress -update -->

Of ingress-nginx's %d annotations **%d are carried out**, and of Higress's own %d, **%d**. Each of those has a test that
sends requests through Envoy. [Ingress](ingress.md) has the rules that hold for them all.

| Column | Meaning |
| --- | --- |
| Of | *nginx*: under ` + "`" + NginxPrefix + "`" + `, in that dialect. *both*: in Higress's dialect too, there under either prefix. *Higress*: in its dialect, under ` + "`" + HigressPrefix + "`" + `; with †, under either prefix |
| Carried | *yes*: as the controller does. *partly*: with the difference that its effect states. *ignored*: reported, and traffic flows. *refused*: reported, and what it guards is closed |
| Guards | What answers 503 if its value is invalid or cannot be carried out: the Ingress's *paths*, or all of its *hosts*. Any other such annotation is reported and left out |
| Default | The key of ingress-nginx's ConfigMap that sets it for every Ingress |
`
)

func page() string {
	var all, carried [2]int
	var tables strings.Builder
	for _, family := range Families() {
		fmt.Fprintf(&tables, "\n## %s\n\n| Annotation | Of | Carried | Guards | Default | Effect |\n| --- | --- | --- | --- | --- | --- |\n", family.Title)
		for _, a := range family.Annotations {
			owner := map[bool]int{true: 1}[a.Of.isHigress()]
			all[owner]++
			if a.Grade.IsCarried() {
				carried[owner]++
			}
			name, key := a.Name, ""
			if strings.HasSuffix(name, "-") {
				name += "NAME"
			}
			switch a.Key {
			case "":
			case a.Name:
				key = "the same"
			default:
				key = "`" + a.Key + "`"
			}
			fmt.Fprintf(&tables, "| `%s` | %s | %s | %s | %s | %s |\n", name, []string{"nginx", "both", "Higress", "Higress †"}[a.Of],
				[]string{"yes", "partly", "ignored", "refused"}[a.Grade], []string{"", "paths", "hosts"}[a.Guards], key, asSentence(a.Effect))
		}
	}
	tables.WriteString("\n## Other keys of ingress-nginx's ConfigMap\n\nOne that guards closes every path if it is invalid. Any key that is not on this page is reported.\n\n| Key | Guards | Effect |\n| --- | --- | --- |\n")
	for _, key := range Keys() {
		fmt.Fprintf(&tables, "| `%s` | %s | %s |\n", key.Name, map[bool]string{true: "yes"}[key.Guards], asSentence(key.Effect))
	}
	return fmt.Sprintf(preamble, all[0], carried[0], all[1], carried[1]) + strings.ReplaceAll(tables.String(), "|  ", "| ")
}

// asSentence suits a cell for an effect that is also a problem's message.
func asSentence(effect string) string {
	if strings.HasPrefix(effect, "nginx") || strings.HasPrefix(effect, "limit-") {
		return effect
	}
	return strings.ToUpper(effect[:1]) + effect[1:]
}

func TestPageIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(pagePath, []byte(page()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	written, err := os.ReadFile(pagePath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(string(written), page()); diff != "" {
		t.Errorf("run with -update (-page +table):\n%s", diff)
	}
}

func TestTableIsSound(t *testing.T) {
	seen := map[string]bool{}
	for _, family := range Families() {
		for _, a := range family.Annotations {
			if seen[a.Name] || a.Grade.IsCarried() && a.read == nil || keys()[a.Key].Name != "" {
				t.Errorf("%s is declared twice, is carried with no parser, or has another key's name", a.Name)
			}
			seen[a.Name] = true
		}
	}
}
