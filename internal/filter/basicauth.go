package filter

import (
	_ "embed"
	"encoding/hex"
	"slices"
	"strings"

	luav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/lua/v3"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/route"
)

const basicAuthName = "xdskit.basic_auth"

// userPrefix starts the keys of a context that hold passwords' hashes.
const userPrefix = "user:"

//go:embed basicauth.lua
var basicAuthSource string

var basicAuthScript = newScript(basicAuthName, basicAuthSource)

// BasicAuth answers 401 unless a request has a user's password, and keeps that from the backend.
// Envoy's own filter takes only unsalted SHA-1, and no realm.
type BasicAuth struct {
	Realm string
	Users []User
	// Either leaves a request that fails to [ExternalAuth], and has that skip one that passes.
	Either bool
}

// User is a name with the hash of its password.
type User struct {
	Name string
	// Magic is "$apr1$" or "$1$" for MD5-crypt. Without it, the hash is SHA-1 of password and salt.
	Magic        string
	Salt, Digest []byte
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (a BasicAuth) Config() (route.FilterConfig, error) {
	challenge := `Basic realm="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(a.Realm) + `"`
	context := scriptContext{"challenge": structpb.NewStringValue(challenge), "either": structpb.NewBoolValue(a.Either)}
	for _, user := range slices.Backward(a.Users) { // as in nginx, the first with a name counts
		context[userPrefix+user.Name] = listOf(user.Magic, hex.EncodeToString(user.Salt), hex.EncodeToString(user.Digest))
	}
	return basicAuthScript.config(context)
}

// Redact removes the hashes from the filter settings of a route or a table, for showing them.
func Redact(configs map[string]*anypb.Any) {
	settings := &luav3.LuaPerRoute{}
	if packed := configs[basicAuthName]; packed == nil || packed.UnmarshalTo(settings) != nil {
		return
	}
	for key := range settings.GetFilterContext().GetFields() {
		if strings.HasPrefix(key, userPrefix) {
			settings.FilterContext.Fields[key] = structpb.NewStringValue("(redacted)")
		}
	}
	configs[basicAuthName] = wire.Pack(settings)
}
