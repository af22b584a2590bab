// Package eureka reads a Eureka server for package registry. Start with [New].
package eureka

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/record"
	"github.com/xdskit/xdskit/registry/internal/web"
)

// New returns a client that polls for the instances that are UP. An application's host is
// "APP.eureka", where the server spells APP in upper case.
func New(settings registry.Eureka) registry.Client { return client(settings) }

type client registry.Eureka

func (c client) Watch(ctx context.Context, report func([]registry.Service)) error {
	transport := web.NewTransport()
	defer transport.CloseIdleConnections()
	return web.Poll(ctx, c.Interval, report, func(ctx context.Context) ([]registry.Service, error) { return c.read(ctx, transport) })
}

func (c client) read(ctx context.Context, transport web.Transport) ([]registry.Service, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+c.Address+"/eureka/apps", nil)
	if err != nil {
		return nil, web.ErrAddress
	}
	var reply struct {
		Applications *struct {
			Application list `json:"application"`
		} `json:"applications"`
	}
	if err := web.JSON(transport, request, c.Timeout, &reply); err != nil {
		return nil, err
	}
	if reply.Applications == nil {
		return nil, fmt.Errorf("%w: it has no applications", web.ErrGarbled)
	}
	var services []registry.Service
	for _, encoded := range reply.Applications.Application {
		var application struct {
			Name      string `json:"name"`
			Instances list   `json:"instance"`
		}
		err := json.Unmarshal(encoded, &application)
		service := record.Service(application.Name+".eureka", application.Instances, instanceOf)
		if err != nil || application.Name == "" {
			service.Err = web.ErrGarbled
		}
		services = append(services, service)
	}
	return services, nil
}

// A list of one may be written as its item.
type list []json.RawMessage

func (l *list) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '{' {
		*l = list{slices.Clone(encoded)}
		return nil
	}
	return json.Unmarshal(encoded, (*[]json.RawMessage)(l))
}

type instance struct {
	Address    string          `json:"ipAddr"`
	Status     string          `json:"status"`
	Port       port            `json:"port"`
	SecurePort port            `json:"securePort"`
	Metadata   record.Metadata `json:"metadata"`
}

// A port's fields are in quotes or not, by the server's codec.
type port struct {
	Number  json.Number     `json:"$"`
	Enabled json.RawMessage `json:"@enabled"`
}

func (p port) enabled() string { return strings.Trim(string(p.Enabled), `"`) }

func instanceOf(written instance) (_ registry.Instance, isServing bool) {
	number, err := strconv.ParseUint(written.Port.Number.String(), 10, 16)
	if err != nil {
		number = 0 // which is reported
	}
	found := record.Instance(written.Address, uint16(number), written.Metadata)
	// Spring Cloud registers a server's one TLS port as both.
	if written.Port.enabled() == "false" || written.SecurePort.enabled() == "true" && written.SecurePort.Number == written.Port.Number {
		found.Protocol = "https"
	}
	return found, written.Status == "UP"
}
