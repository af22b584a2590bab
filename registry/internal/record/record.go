// Package record reads what the records of instances have in common, whichever registry holds them.
package record

import (
	"encoding/json"
	"slices"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/registry"
)

// MaxReplyBytes is the most that a client takes in one reply.
const MaxReplyBytes = 64 << 20

// Metadata takes numbers and booleans as their text, and drops what is nested.
type Metadata map[string]string

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Metadata) UnmarshalJSON(encoded []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &values); err != nil {
		return err
	}
	*m = make(Metadata, len(values))
	for key, value := range values {
		var text string
		switch {
		case key == "@class": // Java's name for the map's type
		case json.Unmarshal(value, &text) == nil:
			(*m)[key] = text
		case value[0] != '{' && value[0] != '[':
			(*m)[key] = string(value)
		}
	}
	return nil
}

// Instance takes its protocol from the metadata, which become its labels.
func Instance(address string, port uint16, metadata Metadata) registry.Instance {
	instance := registry.Instance{Endpoint: endpoint.Endpoint{Address: address, Port: port, Labels: metadata}, Protocol: metadata["protocol"]}
	// A Dubbo 3 application registers one of its ports, and lists them all with their protocols.
	var exports []export
	if instance.Protocol == "" && json.Unmarshal([]byte(metadata["dubbo.endpoints"]), &exports) == nil && len(exports) > 0 {
		chosen := exports[max(0, slices.IndexFunc(exports, func(e export) bool { return e.Protocol == "tri" }))]
		instance.Port, instance.Protocol = chosen.Port, chosen.Protocol
	}
	return instance
}

type export struct {
	Port     uint16 `json:"port"`
	Protocol string `json:"protocol"`
}

// Service decodes each record by itself, so that a bad one costs no other.
func Service[Record any](host string, records []json.RawMessage, read func(Record) (_ registry.Instance, isServing bool)) registry.Service {
	service := registry.Service{Host: host}
	for _, encoded := range records {
		var decoded Record
		if json.Unmarshal(encoded, &decoded) != nil {
			service.Unreadable++
		} else if instance, isServing := read(decoded); isServing {
			service.Instances = append(service.Instances, instance)
		}
	}
	return service
}
