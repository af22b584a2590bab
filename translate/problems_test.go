package translate_test

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestAMistypedFieldIsReportedOnce(t *testing.T) {
	set := parse(t, `gateway Gateway edge spec: {gatewayClassName: a, listeners: [{name: http, protocol: HTTP, port: "80"}]}`)
	problems := build(t, set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, model.Options{}).Problems()
	if len(problems) != 1 || problems[0].Reason != model.UnreadableField || problems[0].Field != "spec.listeners[0].port" {
		t.Errorf("got %v", problems)
	}
}
