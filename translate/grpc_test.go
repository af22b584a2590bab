package translate_test

import (
	"strings"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestWhatAGRPCClientPassesOverIsReported(t *testing.T) {
	route := func(fields string) string {
		return "istio VirtualService a/web spec: {hosts: [web], http: [{route: [{destination: {host: web}}], " + fields + "}]}"
	}
	outliers := func(fields string) string {
		return "istio DestinationRule a/web spec: {host: web, trafficPolicy: {outlierDetection: {" + fields + "}}}"
	}
	for object, want := range map[string]string{
		route("retries: {attempts: 2, retryOn: '5xx,503'}"):         "retries only on",
		route("retries: {attempts: 2, retryOn: '5xx,unavailable'}"): "",
		route("retries: {attempts: 2, perTryTimeout: 1s}"):          "no timeout for one try",
		route("match: [{headers: {host: {exact: web}}}]"):           "only on the path and on metadata",
		outliers("consecutive5xxErrors: 3"):                         "errors in a row",
		outliers("consecutive5xxErrors: 0"):                         "",
		outliers("failurePercentageThreshold: 50"):                  "",
	} {
		problems := build(t, parse(t, service("a/web"), object), model.Proxy{Kind: model.GRPC, Namespace: "a"}, model.Options{}).Problems()
		if len(problems) != min(len(want), 1) || want != "" && !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s has the problems %v, want %q", object, problems, want)
		}
	}
}
