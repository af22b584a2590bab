package model_test

import (
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/model"
)

func TestAsReadsTheObjectInALocated(t *testing.T) {
	type limit struct {
		Spec struct {
			Rate int `json:"rate"`
		} `json:"spec"`
	}
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON([]byte(`{"apiVersion": "a.test/v1", "kind": "Limit", "metadata": {"name": "a"}, "spec": {"rate": 5}}`)); err != nil {
		t.Fatal(err)
	}
	fromFile := model.Located{Object: object, Origin: &model.Origin{FieldLine: func(string) int { return 1 }}}
	for _, given := range []model.Object{object, model.Located{Object: object}, fromFile, &fromFile} {
		if got, err := model.As[limit](given); err != nil || got.Spec.Rate != 5 {
			t.Errorf("a %T gives %v and the error %v", given, got, err)
		}
	}
	_, err := model.As[struct {
		Spec struct{} `json:"spec"`
	}](model.Located{Object: object, ClusterID: "east"})
	if problem, _ := errors.AsType[model.Problem](err); problem.Object.ClusterID != "east" || problem.Field != "spec.rate" {
		t.Errorf("an unknown field gives the error %v", err)
	}
	missed, _ := model.Set{}.Get(model.Key{})
	if _, err := model.As[limit](missed); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("a missing object gives the error %v", err)
	}
}
