package workload

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/xdskit/xdskit/model"
)

// Documents returns each of [Objects] as block-style YAML, after a line with "---".
func Documents(shape Shape, apps int) ([][]byte, error) {
	var documents [][]byte
	for _, object := range Objects(shape, apps) {
		key, err := model.KeyOf(object)
		if err != nil {
			return nil, err
		}
		object.(runtime.Object).GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{Group: key.Group, Version: "v1", Kind: key.Kind})
		text, err := yaml.Marshal(object)
		if err != nil {
			return nil, err
		}
		documents = append(documents, fmt.Appendf(nil, "---\n%s", text))
	}
	return documents, nil
}
