package generate

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/internal/hostile"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// pooledName finds the names that objects call each other by, but for those of gateways and namespaces.
var pooledName = regexp.MustCompile(`\b(web|api|db|one|two|users|keys|inner|shop|hello|example|[rsipkgdvn]\d|(?:ca|set|tls)\d)\b`)

// ObjectOf returns one whose name, hosts and references are those of an era, and of no other.
// Only gateways, classes and the like keep their names, so that proxies go on being served.
func (g Generator) ObjectOf(era int) model.Object {
	rename := func(text string) string {
		if strings.HasPrefix(text, "-----BEGIN") {
			return text
		}
		return pooledName.ReplaceAllString(text, "${1}-"+strconv.Itoa(era))
	}
	located := held(g.Object())
	if _, isForeign := located.Object.(*unstructured.Unstructured); !isForeign {
		hostile.Rewrite(located.Object, rename)
	}
	if object, ok := located.Object.(kind.Object); ok {
		object.SetName(rename(object.GetName()))
	}
	return located
}

// Newcomer returns a proxy of each kind by turns, whose class no other number has.
func Newcomer(number int) model.Proxy {
	name := "new-" + strconv.Itoa(number)
	return [...]model.Proxy{
		{Kind: model.Sidecar, Namespace: name, ClusterID: name, Network: name, Locality: name, Labels: model.Labels("app=" + name)},
		{Kind: model.GRPC, Namespace: name},
		{Kind: model.Gateway, Namespace: "a", Name: "edge", ClusterID: name},
		{Kind: model.IstioGateway, Namespace: "a", Name: name},
		{Kind: model.Ingress, Name: name},
	}[number%5]
}
