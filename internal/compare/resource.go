package compare

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/translate"
)

// resourceType says how to compare the resources of one type.
type resourceType struct {
	url, noun string
	// shown is nil for the name table, which is not rendered as its message.
	shown      func(render.Resources) []json.RawMessage
	identities []identity
	// listed says that a resource that comes or goes is shown with its content.
	listed bool
	impact func(before, after *value) Impact
}

func resourceTypes() []resourceType {
	return []resourceType{{
		url: translate.ListenerType, noun: "listener", impact: listenerImpact,
		shown:      func(r render.Resources) []json.RawMessage { return r.Listeners },
		identities: []identity{(*value).label},
	}, {
		url: translate.ExtensionType, noun: "extension",
		shown:      func(r render.Resources) []json.RawMessage { return r.Extensions },
		identities: []identity{(*value).label},
	}, {
		url: translate.RouteType, noun: "route configuration", listed: true,
		shown:      func(r render.Resources) []json.RawMessage { return r.Routes },
		identities: []identity{(*value).label, nameWithoutDigest, contentWithout("name"), hostNames},
	}, {
		url: translate.ClusterType, noun: "cluster", impact: clusterImpact,
		shown:      func(r render.Resources) []json.RawMessage { return r.Clusters },
		identities: []identity{(*value).label, nameWithoutDigest},
	}, {
		url: translate.EndpointType, noun: "endpoints of", listed: true,
		shown:      func(r render.Resources) []json.RawMessage { return r.Endpoints },
		identities: []identity{(*value).label, nameWithoutDigest},
	}, {
		url: translate.SecretType, noun: "secret",
		shown:      func(r render.Resources) []json.RawMessage { return r.Secrets },
		identities: []identity{(*value).label},
	}, {
		url: translate.NameTableType, noun: "name table",
		identities: []identity{anyUnlabelled},
	}}
}

// settingsDigest is the part of a name that changes with a cluster's settings, or with
// the plugins that guard a route configuration.
var settingsDigest = regexp.MustCompile(`~[0-9a-z]{4,}`)

func nameWithoutDigest(resource *value) string {
	return settingsDigest.ReplaceAllString(resource.label(), "")
}

func hostNames(table *value) string {
	var names []string
	for _, host := range table.get("virtual_hosts").elements() {
		names = append(names, host.label())
	}
	return strings.Join(names, " ")
}

// read returns those of a result's resources that the changes name.
func (t resourceType) read(result *translate.Result, shown render.Resources, changes translate.Changes) ([]*value, error) {
	if t.shown == nil {
		return readNameTable(shown.NameTable)
	}
	wanted := map[string]bool{}
	for _, name := range changes.Removed {
		wanted[name] = true
	}
	for _, changed := range changes.Changed {
		wanted[changed.Name()] = true
	}
	var resources []*value
	for i, stored := range result.Resources(t.url) { // the rendering has the same order
		if !wanted[stored.Name()] {
			continue
		}
		resource, err := readResource(t.shown(shown)[i], stored)
		if err != nil {
			return nil, err
		}
		resources = append(resources, resource)
	}
	return resources, nil
}

func readResource(shown json.RawMessage, stored *translate.Resource) (*value, error) {
	message, err := stored.Any().UnmarshalNew()
	if err != nil {
		return nil, err
	}
	unredacted, err := render.Message(message)
	if err != nil {
		return nil, err
	}
	return parseRedacted(shown, unredacted)
}

func readNameTable(entries []translate.NameEntry) ([]*value, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	encoded, err := json.Marshal(struct {
		Names []translate.NameEntry `json:"names"`
	}{entries})
	if err != nil {
		return nil, err
	}
	table, err := parse(encoded)
	return []*value{table}, err
}

func (t resourceType) change(p pair) Change {
	path := strings.TrimSpace(t.noun + " " + printable(p.latest().label()))
	if op, only := p.oneSided(); only != nil {
		change := Change{Op: op, Path: path}
		if t.listed {
			change.Within = namedItems(op, only)
		}
		return change
	}
	change := changeWithin(path, p, p.before.label() != p.after.label())
	if change.Detail == "" && len(change.Within) == 0 {
		change.Detail = "only the numbers of rules, or an order that has no effect"
	}
	return change
}
