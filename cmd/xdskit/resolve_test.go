package main

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestParseResolution(t *testing.T) {
	const here, there = "web.here.svc.corp.test", "web.there.svc.corp.test"
	for text, want := range map[string]model.Resolution{
		"web:80=127.0.0.1":             {Host: here, Port: 80, Address: "127.0.0.1"},
		"there/web:80=localhost:3000":  {Host: there, Port: 80, Address: "localhost", TargetPort: 3000},
		"web.there:80=[::1]:3000":      {Host: there, Port: 80, Address: "::1", TargetPort: 3000},
		"web.there.svc:80=[::1]":       {Host: there, Port: 80, Address: "::1"},
		"api.example.com:443=fd00::80": {Host: "api.example.com", Port: 443, Address: "fd00::80"},
	} {
		if got, err := parseResolution(text, "here", "corp.test"); got != want || err != nil {
			t.Errorf("%s gives %+v, %v; want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"web", "web=a", "web:80", "web:80=", ":80=a", "web:http=a", "web:0=a", "web:80=a:0", "web:80=a:65536", "web:80=http://a"} {
		if got, err := parseResolution(text, "here", ""); err == nil {
			t.Errorf("%s is accepted as %+v", text, got)
		}
	}
}
