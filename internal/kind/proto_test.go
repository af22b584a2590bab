package kind_test

import (
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	extensions "istio.io/api/extensions/v1alpha1"
	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

func TestDecodeProtoKeepsAllButTheFaultyFields(t *testing.T) {
	for written, want := range map[string]struct{ kept, fault string }{
		`{"http": [{"timeout": "1m30s"}]}`:                                   {`{"http": [{"timeout": "90s"}]}`, ""},
		`{"export_to": ["."], "http": [{"timeout": "500ms", "name": null}]}`: {`{"exportTo": ["."], "http": [{"timeout": "0.5s"}]}`, ""},
		`{"http": [{"timeout": 5, "name": "a"}]}`:                            {`{"http": [{"name": "a"}]}`, "http[0].timeout: must be a duration with a unit, such as 30s or 500ms"},
		`{"host": ["a"]}`:     {`{}`, "host: is not a known field; did you mean hosts?"},
		`{"hosts": "a"}`:      {`{}`, "hosts: must be a list"},
		`{"hosts": [1, "a"]}`: {`{"hosts": ["", "a"]}`, "hosts[0]: must be a string; quote a number or a boolean"},
		`{"http": [{"match": [null, {"port": 80}]}]}`:                             {`{"http": [{"match": [{}, {"port": 80}]}]}`, "http[0].match[0]: is empty; fill it in or remove it"},
		`{"http": [{"match": [{"uri": {"exact": "/", "prefix": "/"}}]}]}`:         {`{"http": [{"match": [{"uri": {"exact": "/"}}]}]}`, "http[0].match[0].uri.prefix: cannot be combined with exact"},
		`{"http": [{"match": [{"headers": {"a": "b"}}]}]}`:                        {`{"http": [{"match": [{"headers": {"a": {}}}]}]}`, "http[0].match[0].headers.a: must be a mapping"},
		`{"tcp": [{"match": [{"port": -1, "sourceLabels": {"a": "b"}}]}]}`:        {`{"tcp": [{"match": [{"sourceLabels": {"a": "b"}}]}]}`, "tcp[0].match[0].port: must be a whole number that fits the type uint32"},
		`{"http": [{"corsPolicy": {"unmatchedPreflights": "ignore"}}]}`:           {`{"http": [{"corsPolicy": {}}]}`, "http[0].corsPolicy.unmatchedPreflights: must be one of UNSPECIFIED, FORWARD, IGNORE"},
		`{"http": [{"corsPolicy": {"allowCredentials": "yes", "maxAge": "1h"}}]}`: {`{"http": [{"corsPolicy": {"maxAge": "3600s"}}]}`, "http[0].corsPolicy.allowCredentials: must be true or false"},
	} {
		got, kept := &networking.VirtualService{}, &networking.VirtualService{}
		if err := protojson.Unmarshal([]byte(want.kept), kept); err != nil {
			t.Fatal(err)
		}
		faults := check.FaultsOf(kind.DecodeProto([]byte(written), got))
		if !proto.Equal(got, kept) || faults.Error() != want.fault {
			t.Errorf("%s gives %v and %q", written, got, faults.Error())
		}
	}
}

func TestDecodeProtoRefusesAFreeFormFieldThatIsNoMapping(t *testing.T) {
	got := &extensions.WasmPlugin{}
	faults := check.FaultsOf(kind.DecodeProto([]byte(`{"pluginConfig": "a: b", "url": "file:///a.wasm"}`), got))
	if got.Url != "file:///a.wasm" || faults.Error() != "pluginConfig: must be a mapping" {
		t.Errorf("got %v and %q", got, faults.Error())
	}
}
