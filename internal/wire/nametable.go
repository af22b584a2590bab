package wire

import (
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// NameTableName is what the one name table of a proxy is stored under. Its message has no name.
const NameTableName = "outbound/names"

// The fields of Istio's NameTable. Its Go type is in the module of Istio's whole control plane.
const (
	tableField           = 1
	keyField, valueField = 1, 2
	addressesField       = 1
	registryField        = 2
	shortNameField       = 3
	namespaceField       = 4
)

// NameEntry is what a DNS proxy answers for one host.
type NameEntry struct {
	Host      string   `json:"host"`
	Addresses []string `json:"addresses"`
	// Registry is "Kubernetes" or "External".
	Registry string `json:"registry"`
	// ShortName and Namespace are set for a Kubernetes Service, whose shorter names count too.
	ShortName string `json:"shortName,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

func appendText(encoded []byte, field protowire.Number, text string) []byte {
	if text == "" {
		return encoded
	}
	return protowire.AppendString(protowire.AppendTag(encoded, field, protowire.BytesType), text)
}

// NameEntries encodes some entries of a name table.
func (e *Encoder) NameEntries(entries []NameEntry) Part {
	var table []byte
	for _, entry := range entries {
		var info []byte
		for _, address := range entry.Addresses {
			info = appendText(info, addressesField, address)
		}
		info = appendText(info, registryField, entry.Registry)
		info = appendText(info, shortNameField, entry.ShortName)
		info = appendText(info, namespaceField, entry.Namespace)
		table = appendText(table, tableField, string(appendText(appendText(nil, keyField, entry.Host), valueField, string(info))))
	}
	return e.assemble(table, nil, e.gather(nil))
}

// DecodeNameTable reads what NameEntries wrote.
func DecodeNameTable(encoded string) []NameEntry {
	var entries []NameEntry
	for _, pair := range textFields(encoded)[tableField] {
		fields := textFields(pair)
		info := textFields(fields[valueField][0])
		entries = append(entries, NameEntry{
			Host:      fields[keyField][0],
			Addresses: info[addressesField],
			Registry:  strings.Join(info[registryField], ""),
			ShortName: strings.Join(info[shortNameField], ""),
			Namespace: strings.Join(info[namespaceField], ""),
		})
	}
	return entries
}

func textFields(encoded string) map[protowire.Number][]string {
	fields := map[protowire.Number][]string{}
	for rest := []byte(encoded); len(rest) > 0; {
		number, _, tagSize := protowire.ConsumeTag(rest)
		text, size := protowire.ConsumeString(rest[tagSize:])
		fields[number], rest = append(fields[number], text), rest[tagSize+size:]
	}
	return fields
}
