package xdstest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	proxies, err := translate.Proxies(set, options)
	if err != nil {
		return nil, err
	}
	made := files{}
	for _, proxy := range proxies {
		if err := made.addProxy(set, proxy, options); err != nil {
			return nil, fmt.Errorf("%s: %w", proxy, err)
		}
	}
	if err := errors.Join(made.addStatuses(set, options, proxies), made.addProblems(set, options, loadProblems, dir)); err != nil {
		return nil, err
	}
	if len(made) == 0 {
		return nil, fmt.Errorf("%s gives no output at all; does its input have a Gateway?", dir)
	}
	return made, nil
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

func (f files) addProxy(set model.Set, proxy model.Proxy, options model.Options) error {
	result, err := translate.Build(set, proxy, options)
	if err != nil {
		return err
	}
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
	folder := url.QueryEscape(strings.NewReplacer(" ", "_", "/", "_").Replace(proxy.String()))
	for name, list := range map[string][]json.RawMessage{
		"listeners": resources.Listeners,
		"routes":    resources.Routes,
		"clusters":  resources.Clusters,
		"endpoints": resources.Endpoints,
		"secrets":   resources.Secrets,
	} {
		if err := addYAML(f, path.Join(folder, name+".yaml"), list); err != nil {
			return err
		}
	}
	return nil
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

func (f files) addProblems(set model.Set, options model.Options, loadProblems []model.Problem, dir string) error {
	problems, err := translate.Problems(set, options)
	if err != nil {
		return err
	}
	// Paths are written from the case's folder, so that it can move.
	prefix := filepath.Join(dir, "input") + string(filepath.Separator)
	var text strings.Builder
	for _, problem := range slices.Concat(loadProblems, problems) {
		problem.File = filepath.ToSlash(strings.TrimPrefix(problem.File, prefix))
		text.WriteString(strings.ReplaceAll(problem.String(), prefix, "") + "\n")
	}
	if text.Len() > 0 {
		f["problems.txt"] = text.String()
	}
	return nil
}

func addYAML[T any](f files, name string, list []T) error {
	if len(list) == 0 {
		return nil
	}
	text, err := render.YAML(list)
	f[name] = string(text)
	return err
}
