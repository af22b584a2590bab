// Package registrytest runs service registries in tests, on loopback, and a follower of them.
// Start with [Follow].
package registrytest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
)

// Following is a follower that runs until its test ends. Its methods are safe for concurrent use.
type Following struct {
	*registry.Follower

	mutex   sync.Mutex
	updates []registry.Update
}

// Follow starts one that has no set yet. It hands each update to then, before it shows it.
func Follow(t testing.TB, config registry.Config, then ...func(registry.Update)) *Following {
	f, ended := &Following{Follower: registry.NewFollower(config, model.Options{})}, make(chan error)
	go func() {
		ended <- f.Run(t.Context(), func(update registry.Update) {
			for _, use := range then {
				use(update)
			}
			f.mutex.Lock()
			defer f.mutex.Unlock()
			f.updates = append(f.updates, update)
		})
	}()
	t.Cleanup(func() {
		if err := <-ended; err != nil || t.Failed() {
			t.Errorf("the follower ended with %v, and last had %q and the problems %q", err, Describe(f.Last().Set), f.Last().Problems)
		}
	})
	return f
}

// FollowClient starts one of a single client, on the empty set.
func FollowClient(t testing.TB, client registry.Client) *Following {
	f := Follow(t, registry.Config{Clients: map[string]registry.Client{"test": client}, Wait: 1})
	f.Follow(model.Set{})
	return f
}

// Updates returns all so far, oldest first.
func (f *Following) Updates() []registry.Update {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.updates)
}

// Last returns the zero update before the first.
func (f *Following) Last() (last registry.Update) {
	if updates := f.Updates(); len(updates) > 0 {
		last = updates[len(updates)-1]
	}
	return last
}

// AwaitServices waits until [Describe] gives exactly those lines.
func (f *Following) AwaitServices(t testing.TB, lines ...string) {
	t.Helper()
	envoytest.Eventually(t, fmt.Sprintf("the services are %q", lines), func() bool { return slices.Equal(Describe(f.Last().Set), lines) })
}

// AwaitProblems waits until there is one problem for each text, and each holds its own.
func (f *Following) AwaitProblems(t testing.TB, texts ...string) {
	t.Helper()
	envoytest.Eventually(t, fmt.Sprintf("the problems are %q", texts), func() bool { return HasProblems(f.Last(), texts...) })
}

// HasProblems reports whether an update's problems hold those texts, one each, in order.
func HasProblems(update registry.Update, texts ...string) bool {
	return slices.EqualFunc(update.Problems, texts, func(problem model.Problem, text string) bool { return strings.Contains(problem.String(), text) })
}

// MustNotHaveTold fails the test if any problem so far holds one of some secrets.
func (f *Following) MustNotHaveTold(t testing.TB, secrets ...string) {
	t.Helper()
	for _, update := range f.Updates() {
		if told := fmt.Sprint(update.Problems); slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(told, secret) }) {
			t.Fatalf("a secret is in %s", told)
		}
	}
}

// Describe returns a sorted line for each port of a neutral service, such as
// "web@east:80 h2 dns = a:80 b:81*3", where the cluster, h2, dns and weight may be missing.
func Describe(set model.Set) (lines []string) {
	for key, located := range set.All() {
		service, isService := located.Object.(*model.Service)
		if !isService {
			continue
		}
		for _, port := range service.Ports {
			line := fmt.Sprintf("%s:%d", strings.TrimPrefix(key.String(), "Service/"), port.Port)
			if port.Protocol == cluster.HTTP2 {
				line += " h2"
			}
			if service.DNS {
				line += " dns"
			}
			line += " ="
			for _, e := range port.Endpoints {
				if line += fmt.Sprintf(" %s:%d", e.Address, e.Port); e.Weight > 1 {
					line += fmt.Sprint("*", e.Weight)
				}
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}
