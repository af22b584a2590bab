package bootstrap

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/xdskit/xdskit/model"
)

// The form of a gRPC client's bootstrap, which gRFC A27 defines.
type (
	grpcBootstrap struct {
		Servers []grpcServer    `json:"xds_servers"`
		Node    json.RawMessage `json:"node"`
	}
	grpcServer struct {
		URI         string            `json:"server_uri"`
		Credentials []grpcCredentials `json:"channel_creds"`
		Features    []string          `json:"server_features"`
	}
	grpcCredentials struct {
		Type  string     `json:"type"`
		Files *grpcFiles `json:"config,omitempty"`
	}
	grpcFiles struct {
		CA   string `json:"ca_certificate_file"`
		Cert string `json:"certificate_file,omitempty"`
		Key  string `json:"private_key_file,omitempty"`
	}
)

// GRPC returns the JSON of the file that GRPC_XDS_BOOTSTRAP names, which points a gRPC client at a
// server. It holds no secret, and belongs to the caller.
//
// Such a client always uses the state-of-the-world protocol, whatever the options say. It has no admin
// interface and takes the server's name from its address, so Admin and TLS.ServerName are errors. The
// error for a proxy that is invalid, or is no gRPC client, wraps [model.ErrInvalidProxy].
func GRPC(proxy model.Proxy, options DynamicOptions) (json.RawMessage, error) {
	_, serverErr := buildServerCluster(options)
	switch err := cmp.Or(proxy.Validate(), serverErr); {
	case err != nil:
		return nil, err
	case proxy.Kind != model.GRPC:
		return nil, fmt.Errorf("%w: %s is no gRPC client", model.ErrInvalidProxy, proxy)
	case options.Admin.IsValid() || options.TLS != nil && options.TLS.ServerName != "":
		return nil, errors.New("a gRPC client has no admin interface, and takes the server's name from its address")
	}
	credentials := grpcCredentials{Type: "insecure"}
	if tls := options.TLS; tls != nil {
		credentials = grpcCredentials{"tls", &grpcFiles{tls.CAFile, tls.CertFile, tls.KeyFile}}
	}
	node, err := protojson.Marshal(Node(proxy, options.NodeID))
	if err != nil {
		return nil, err
	}
	return json.Marshal(grpcBootstrap{[]grpcServer{{options.Server, []grpcCredentials{credentials}, []string{"xds_v3"}}}, node})
}
