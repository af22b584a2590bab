package render

import (
	"bytes"
	"encoding/json"

	"github.com/xdskit/xdskit/model"
)

// Status is one object's status as JSON.
type Status struct {
	Object string          `json:"object"`
	Group  string          `json:"group"`
	Status json.RawMessage `json:"status"`
}

// Statuses returns statuses without the fields that a translation leaves empty.
func Statuses(statuses []model.Status) ([]Status, error) {
	shown := make([]Status, len(statuses))
	for i, status := range statuses {
		encoded, err := encodeStatus(status)
		if err != nil {
			return nil, err
		}
		// Quotes within a JSON string are escaped, so these can only be fields.
		for _, empty := range []string{`,"lastTransitionTime":null`, `,"message":""`} {
			encoded = bytes.ReplaceAll(encoded, []byte(empty), nil)
		}
		shown[i] = Status{Object: status.Object.String(), Group: status.Object.Group, Status: encoded}
	}
	return shown, nil
}

func encodeStatus(status model.Status) ([]byte, error) {
	switch {
	case status.GatewayClass != nil:
		return json.Marshal(status.GatewayClass)
	case status.Gateway != nil:
		return json.Marshal(status.Gateway)
	case status.ListenerSet != nil:
		return json.Marshal(status.ListenerSet)
	case status.Policy != nil:
		return json.Marshal(status.Policy)
	case status.Ingress != nil:
		return json.Marshal(status.Ingress)
	case status.Knative != nil:
		return json.Marshal(status.Knative)
	}
	return json.Marshal(status.Route)
}
