package service

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// digest is long enough that nobody can aim at another's. It leaves out unset fields and sorts
// the others, so that adding or moving a field of these structs renames no cluster.
func (t Tuning) digest() string {
	settings := listSettings(nil, "", reflect.ValueOf(t))
	slices.Sort(settings)
	sum := sha256.Sum256([]byte(strings.Join(settings, "\n")))
	return hex.EncodeToString(sum[:8])
}

func listSettings(settings []string, path string, value reflect.Value) []string {
	if value.Kind() == reflect.Pointer { // it is set, even if to zero
		settings, value = append(settings, path), value.Elem()
	}
	if value.Kind() != reflect.Struct {
		return append(settings, fmt.Sprintf("%s=%#v", path, value))
	}
	for field, member := range value.Fields() {
		if !member.IsZero() {
			settings = listSettings(settings, path+"."+field.Name, member)
		}
	}
	return settings
}
