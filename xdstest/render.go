package xdstest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// render returns the golden files that a case gives now.
func (g Golden) render(dir string) (files, error) {
	options, err := g.optionsOf(dir)
	if err != nil {
		return nil, err
	}
	set, loadProblems, err := g.load(dir)
	if err != nil {
		return nil, err
	}
	proxies, err := proxiesOf(dir, set, options)
	if err != nil {
		return nil, err
	}
	problems, err := translate.Problems(set, options)
	if err != nil {
		return nil, err
	}
	made := files{}
	for _, folder := range slices.Sorted(maps.Keys(proxies)) {
		result, err := translate.Build(set, proxies[folder], options)
		if err == nil {
			problems, err = append(problems, result.Problems()...), made.addResult(url.QueryEscape(folder), result)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", proxies[folder], err)
		}
	}
	slices.SortFunc(problems, model.Problem.Compare)
	made.addProblems(slices.Concat(loadProblems, slices.Compact(problems)), dir)
	if err := made.addStatuses(set, options, slices.Collect(maps.Values(proxies))); err != nil {
		return nil, err
	}
	if len(made) == 0 {
		return nil, fmt.Errorf("%s gives no output at all; does its input have a Gateway?", dir)
	}
	return made, nil
}

// proxiesOf returns a case's proxies by the folder of each.
func proxiesOf(dir string, set model.Set, options model.Options) (map[string]model.Proxy, error) {
	proxies, file := map[string]model.Proxy{}, filepath.Join(dir, "proxies.yaml")
	if text, err := os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
		if err = cmp.Or(err, yaml.UnmarshalStrict(text, &proxies)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		return proxies, nil
	}
	described, err := translate.Proxies(set, options)
	for _, proxy := range described {
		proxies[strings.NewReplacer(" ", "_", "/", "_", "@", "_").Replace(proxy.String())] = proxy
	}
	return proxies, err
}

func (g Golden) optionsOf(dir string) (model.Options, error) {
	file := filepath.Join(dir, "options.yaml")
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return g.Options, nil
	}
	options, err := manifest.LoadOptions(file)
	options.Hooks = g.Options.Hooks
	return options, err
}

func (g Golden) load(dir string) (model.Set, []model.Problem, error) {
	paths, own := g.Paths, filepath.Join(dir, "input")
	if _, err := os.Stat(own); err == nil || len(paths) == 0 {
		paths = append(slices.Clip(paths), own)
	}
	set, problems, err := manifest.Load(paths...)
	if err != nil {
		return set, nil, err
	}
	set, err = set.With(slices.DeleteFunc(slices.Clone(g.Objects), func(object model.Object) bool {
		key, _ := model.KeyOf(object) // With reports a bad one
		_, overridden := set.Get(key)
		return overridden
	})...)
	return set, problems, err
}

func (f files) addResult(folder string, result *translate.Result) error {
	for _, typeURL := range wire.CoreTypes() {
		for _, resource := range result.Resources(typeURL) {
			if err := wire.Validate(resource.Any()); err != nil {
				return fmt.Errorf("%s: %w", resource.Name(), err)
			}
		}
	}
	resources, err := render.Result(result)
	if err != nil {
		return err
	}
	for name, list := range map[string][]json.RawMessage{
		"listeners":  resources.Listeners,
		"routes":     resources.Routes,
		"scopes":     resources.ScopedRoutes,
		"clusters":   resources.Clusters,
		"endpoints":  resources.Endpoints,
		"secrets":    resources.Secrets,
		"extensions": resources.Extensions,
	} {
		if err := addYAML(f, path.Join(folder, name+".yaml"), list); err != nil {
			return err
		}
	}
	return addYAML(f, path.Join(folder, "names.yaml"), resources.NameTable)
}

func (f files) addStatuses(set model.Set, options model.Options, proxies []model.Proxy) error {
	statuses, err := translate.Statuses(set, options, proxies...)
	if err != nil {
		return err
	}
	shown, err := render.Statuses(statuses.All())
	if err != nil {
		return err
	}
	return addYAML(f, "statuses.yaml", shown)
}

func (f files) addProblems(problems []model.Problem, dir string) {
	// Paths are written from the case's folder, so that it can move.
	prefix := filepath.Join(dir, "input") + string(filepath.Separator)
	var text strings.Builder
	for _, problem := range problems {
		problem.File = filepath.ToSlash(strings.TrimPrefix(problem.File, prefix))
		text.WriteString(strings.ReplaceAll(problem.String(), prefix, "") + "\n")
	}
	if text.Len() > 0 {
		f["problems.txt"] = text.String()
	}
}

func addYAML[T any](f files, name string, list []T) error {
	if len(list) == 0 {
		return nil
	}
	text, err := render.YAML(list)
	f[name] = string(text)
	return err
}
