package model_test

import (
	"fmt"
	"log"

	"github.com/xdskit/xdskit/model"
)

func ExampleSet_With() {
	before, err := model.NewSet(model.Listener{Name: "http", Port: 80}, model.Service{Host: "api.internal"})
	if err != nil {
		log.Fatal(err)
	}
	after, err := before.With(model.Listener{Name: "http", Port: 8080})
	if err != nil {
		log.Fatal(err)
	}
	for key := range after.Changes(before) {
		fmt.Println(key, "changed")
	}
	// Output: Listener/http changed
}
