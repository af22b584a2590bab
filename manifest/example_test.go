package manifest_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/xdskit/xdskit/manifest"
)

func ExampleLoader_Load() {
	loader := manifest.Loader{Namespace: "shop", Stdin: strings.NewReader(`apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
    tragetPort: 8080
---
apiVersion: v1
kind: Secret
`)}
	set, problems, err := loader.Load("-")
	if err != nil {
		log.Fatal(err)
	}
	for key, object := range set.All() {
		fmt.Println(key)
		for _, unread := range object.Origin.Unread {
			fmt.Printf("line %d: %s %s\n", object.Origin.FieldLine(unread.Field), unread.Field, unread.Message)
		}
	}
	fmt.Println(problems[0])
	// Output:
	// Service/shop/web
	// line 8: spec.ports[0].tragetPort is not a known field; did you mean targetPort?
	// <stdin>:10: metadata.name: is missing; give this Secret a name (ignored)
}

func ExampleLoader_Watch() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	loader := manifest.Loader{Stdin: strings.NewReader("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")}
	err := loader.Watch(ctx, []string{"-"}, func(u manifest.Update) {
		fmt.Println(u.Set.Len(), "object,", len(u.Errors), "errors")
		stop() // a server would go on, and be called after each edit
	})
	fmt.Println(err)
	// Output:
	// 1 object, 0 errors
	// <nil>
}
