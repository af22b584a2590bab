package translate_test

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	extensionsv1beta1 "k8s.io/api/extensions/v1beta1"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const nginx = "nginx.ingress.kubernetes.io/"

// ingressOn returns one of the class "edge", with one path of shop.test for the Service web.
func ingressOn(name, path, annotations string) string {
	return fmt.Sprintf("networking Ingress %s (annotations: {%s}) spec: {ingressClassName: edge, rules: [{host: shop.test, http: {paths: [%s]}}]}", name, annotations, pathTo(path))
}

func pathTo(path string) string {
	return "{path: '" + path + "', pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}"
}

func ingressProxy(class string, dialect model.Dialect) model.Proxy {
	return model.Proxy{Kind: model.Ingress, Name: class, Dialect: dialect}
}

// answersOf lists the plain port's routes for paths in order, as "HOST INGRESS STATUS", with 200 for one that forwards.
func answersOf(result *translate.Result) []string {
	var all []string
	for _, host := range result.Routes("http/80")[0].VirtualHosts {
		for _, r := range host.Routes {
			if parts := strings.Split(r.Name, "/"); !strings.Contains(r.Name, "/host/") || strings.HasSuffix(r.Name, "/closed") {
				all = append(all, fmt.Sprint(host.Name, " ", parts[2], " ", cmp.Or(r.GetDirectResponse().GetStatus(), 200)))
			}
		}
	}
	return all
}

func TestIngressClasses(t *testing.T) {
	on := func(name, annotations, class string) string {
		return fmt.Sprintf("networking Ingress %s (annotations: {%s}) spec: {%s rules: [{host: %[1]s.test, http: {paths: [%[4]s]}}]}", name, annotations, class, pathTo("/"))
	}
	objects := []string{service("web"), on("field", "", "ingressClassName: a,"), on("both", "kubernetes.io/ingress.class: b", "ingressClassName: a,"),
		on("none", "", ""), on("slip", "", "ingressClasName: b,")}
	const standard = `networking IngressClass b (annotations: {ingressclass.kubernetes.io/is-default-class: "true"}) spec: {controller: x/y}`
	for name, c := range map[string]struct {
		proxy   model.Proxy
		options model.IngressOptions
		more    []string
		want    string
	}{
		"nginx goes by the field":         {proxy: ingressProxy("a", ""), want: "both field"},
		"Higress goes by the annotation":  {proxy: ingressProxy("b", model.Higress), want: "both"},
		"the default class":               {proxy: ingressProxy("b", ""), more: []string{standard}, want: "none"},
		"the empty class":                 {proxy: ingressProxy("", ""), want: "none"},
		"Higress as nginx":                {proxy: ingressProxy("nginx", model.Higress), want: "none"},
		"the option":                      {proxy: ingressProxy("a", ""), options: model.IngressOptions{WithoutClass: true}, want: "both field none"},
		"the option, where one is marked": {proxy: ingressProxy("a", ""), options: model.IngressOptions{WithoutClass: true}, more: []string{standard}, want: "both field"},
	} {
		var served []string
		for _, answer := range answersOf(build(t, parse(t, append(c.more, objects...)...), c.proxy, model.Options{Ingress: c.options})) {
			served = append(served, strings.Fields(answer)[1])
		}
		assertEqual(t, name, c.want, strings.Join(served, " "))
	}
}

func TestAnnotationThatIsNotCarriedOut(t *testing.T) {
	open, closed := []string{"shop.test admin 200", "shop.test root 200"}, []string{"shop.test admin 503", "shop.test root 200"}
	for annotation, c := range map[string]struct {
		dialect model.Dialect
		want    []string
		message string
	}{
		nginx + "rewrite-taget: /":                             {want: open, message: "did you mean " + nginx + "rewrite-target?"},
		nginx + "whitelist-source-rang: 10.0.0.0/8":            {want: closed, message: "did you mean " + nginx + "whitelist-source-range?"},
		"nginx.ingress.kubernets.io/auth-url: 'http://a.test'": {want: closed, message: "did you mean " + nginx + "auth-url?"},
		nginx + "auth-magic: x":                                {want: closed, message: "neither ingress-nginx nor Higress"},
		nginx + "ssl-redirect: false":                          {want: closed, message: "quote"},
		nginx + "enable-cors: true":                            {want: open, message: "quote"},
		nginx + "proxy-read-timeout: 60s":                      {want: open, message: "with no unit"},
		nginx + "auth-secret: other/users":                     {want: closed, message: "ingress.allowCrossNamespace"},
		nginx + "auth-url: 'http://$http_x_site/check'":        {want: closed, message: "its host must be"},
		nginx + "server-snippet: 'deny all;'":                  {want: []string{"shop.test root 503"}, message: "its whole host is closed"},
		nginx + "enable-modsecurity: 'true'":                   {want: closed, message: "firewall"},
		"nginx.org/hsts: 'true'":                               {want: open, message: "another controller's"},
		"nginx.org/basic-auth-secret: users":                   {want: closed, message: "another controller's"},
		"higress.io/match-method: GET":                         {want: closed, message: "use the dialect higress"},
		nginx + "proxy-body-size: 8m":                          {dialect: model.Higress, want: open, message: "Higress ignores it"},
		"higress.io/destination: a.dns":                        {dialect: model.Higress, want: open, message: "the McpBridge"},
	} {
		t.Run(annotation, func(t *testing.T) {
			result := build(t, parse(t, service("web"), ingressOn("root", "/", ""), ingressOn("admin", "/admin", annotation)), ingressProxy("edge", c.dialect), model.Options{})
			assertEqual(t, "routes", c.want, answersOf(result))
			key, _, _ := strings.Cut(annotation, ": ")
			if problems := result.Problems(); len(problems) != 1 || problems[0].Field != "metadata.annotations."+key || !strings.Contains(problems[0].Message, c.message) {
				t.Errorf("got %v, want one problem at the annotation with %q", problems, c.message)
			}
		})
	}
}

func TestOtherToolsAnnotationsAreNotReported(t *testing.T) {
	set := parse(t, service("web"), ingressOn("shop", "/", "cert-manager.io/cluster-issuer: x, meta.helm.sh/release-name: x, kubernetes.io/tls-acme: 'true', "+
		"external-dns.alpha.kubernetes.io/hostname: x, "+nginx+"auth-url: '', "+nginx+"enable-modsecurity: 'false'"))
	assertEqual(t, "problems", nil, problemsOf(build(t, set, ingressProxy("edge", ""), model.Options{})))
}

func TestSlipInAnIngressNeverWidensIt(t *testing.T) {
	for spec, want := range map[string][]string{
		"rules: [{hots: shop.test, http: {paths: [" + pathTo("/") + "]}}]":                                    nil,
		"rules: [{host: 'shop.<domain>', http: {paths: [" + pathTo("/") + "]}}]":                              nil,
		"rule: [], defaultBackend: {service: {name: web, port: {number: 80}}}":                                nil,
		"rules: [{host: shop.test, http: {paths: [{pth: /a, backend: {service: {name: web}}}]}}]":             nil,
		"rules: [{host: shop.test, http: {paths: [{path: /a, backend: {servce: {name: web}}}]}}]":             {"shop.test shop 503"},
		"rules: [{host: shop.test, http: {paths: [" + pathTo("/") + "]}}], tsl: [{secretName: shop}]":         {"shop.test shop 503"},
		"rules: [{host: shop.test, http: {paths: [" + strings.Replace(pathTo("/"), "Prefix", "P", 1) + "]}}]": {"shop.test shop 503"},
	} {
		result := build(t, parse(t, service("web"), "networking Ingress shop spec: {ingressClassName: edge, "+spec+"}"), ingressProxy("edge", ""), model.Options{})
		assertEqual(t, spec, want, answersOf(result))
		assertEqual(t, "problems of "+spec, 1, len(result.Problems()))
	}
}

func TestEqualAgeIsSettledByTheDialect(t *testing.T) {
	set := parse(t, service("web"), ingressOn("a", "/x", ""), ingressOn("b", "/x/", ""))
	for dialect, winner := range map[model.Dialect]string{model.Nginx: "b", model.Higress: "a"} {
		assertEqual(t, string(dialect), []string{"shop.test " + winner + " 200"}, answersOf(build(t, set, ingressProxy("edge", dialect), model.Options{})))
	}
}

func TestOldIngressInEveryForm(t *testing.T) {
	const body = `"metadata": {"name": "shop"}, "spec": {"ingressClassName": "edge", "backend": {"serviceName": "web", "servicePort": "http"}}`
	current := parse(t, service("web"), "networking Ingress shop spec: {ingressClassName: edge, defaultBackend: {service: {name: web, port: {name: http}}}}")
	want := build(t, current, ingressProxy("edge", ""), model.Options{})
	assertEqual(t, "routes", []string{"* shop 200"}, answersOf(want))
	for _, old := range []model.Object{&networkingv1beta1.Ingress{}, &extensionsv1beta1.Ingress{}, &unstructured.Unstructured{}} {
		text := "{" + body + "}"
		if _, generic := old.(*unstructured.Unstructured); generic {
			text = `{"apiVersion": "extensions/v1beta1", "kind": "Ingress", ` + body + "}"
		}
		err := json.Unmarshal([]byte(text), old)
		set, setErr := current.With(old)
		if err != nil || setErr != nil || set.Len() != current.Len() {
			t.Fatalf("%T: %v, %v, or it did not replace the new one", old, err, setErr)
		}
		assertEqual(t, fmt.Sprintf("changes with %T", old), 0, len(translate.Diff(want, build(t, set, ingressProxy("edge", ""), model.Options{}))))
	}
}

func TestIngressStatus(t *testing.T) {
	other := strings.Replace(ingressOn("foreign", "/", ""), "edge", "other", 1)
	set, err := parse(t, ingressOn("shop", "/", ""), other, "networking IngressClass edge spec: {controller: "+model.DefaultControllerName+"}").
		With(model.IngressState{Class: "edge", Addresses: []string{"192.0.2.1", "lb.example.com"}})
	statuses, statusErr := translate.Statuses(set, model.Options{})
	if err != nil || statusErr != nil || len(statuses.All()) != 1 {
		t.Fatal(err, statusErr, statuses.All())
	}
	assertEqual(t, "addresses", []networkingv1.IngressLoadBalancerIngress{{IP: "192.0.2.1"}, {Hostname: "lb.example.com"}}, statuses.All()[0].Ingress.LoadBalancer.Ingress)
}

func TestShownOutputHoldsNoCredential(t *testing.T) {
	digest := sha1.Sum([]byte("hunter2"))
	set := parse(t, service("web"), "core Secret users stringData: {auth: 'ann:{PLAIN}hunter2'}", ingressOn("shop", "/", nginx+"auth-type: basic, "+nginx+"auth-secret: users"),
		"core ConfigMap higress-system/higress-config data: {higress: 'tracing: {enable: true, skywalking: {service: sky.test, port: 11800, access_token: opensesame}}'}")
	result := build(t, set, ingressProxy("edge", model.Higress), model.Options{})
	resources, err := render.Result(result)
	shown, jsonErr := render.JSON(resources)
	if err != nil || jsonErr != nil {
		t.Fatal(err, jsonErr)
	}
	served := result.Resources(translate.RouteType)[0].Encoded() + result.Resources(translate.ListenerType)[0].Encoded()
	for _, credential := range []string{hex.EncodeToString(digest[:]), "opensesame"} {
		assertEqual(t, "served", true, strings.Contains(served, credential))
		assertEqual(t, "shown", false, strings.Contains(string(shown)+fmt.Sprint(result.Problems()), credential))
	}
}

func TestFaultyCanaryLeavesItsPathAlone(t *testing.T) {
	for _, annotations := range []string{
		nginx + "canary: true", nginx + "canary: 'yes'", nginx + "cannary: 'true'", "higress.io/canary: 'true'",
		nginx + "canary: 'true', " + nginx + "canary-by-header: x, " + nginx + "canary-by-header-pattern: '('",
	} {
		result := build(t, parse(t, service("web"), ingressOn("shop", "/", ""), ingressOn("shop-next", "/", annotations)), ingressProxy("edge", ""), model.Options{})
		assertEqual(t, annotations, []string{"shop.test shop 200"}, answersOf(result))
		assertEqual(t, "problems", 1, len(result.Problems()))
	}
}
