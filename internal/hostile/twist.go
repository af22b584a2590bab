// Package hostile gives valid objects the values that break translators. Start with [Twist].
package hostile

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Twist changes a few fields of what target points to, wherever they lie. Of an object's metadata it
// changes only labels and annotations. It writes through pointers, so target must share none.
func Twist(random *rand.Rand, target any) {
	for range 1 + random.IntN(3) {
		t := twister{Rand: random}
		t.walk(reflect.ValueOf(target).Elem(), "", func() {})
		// Most fields are unset, and would crowd out those that are known to be read.
		if len(t.written) > 0 && (len(t.unset) == 0 || random.IntN(4) > 0) {
			pick(random, t.written)()
		} else if len(t.unset) > 0 {
			pick(random, t.unset)()
		}
	}
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// A twister lists the changes that could be made to one value.
type twister struct {
	*rand.Rand
	written, unset []func()
	// rewrite, if set, changes each text on the way.
	rewrite func(string) string
}

// walk takes a settable value, and what stores it again if it is a copy of a map's or an interface's.
func (t *twister) walk(v reflect.Value, field string, store func()) {
	change := func() { t.change(v, field); store() }
	switch {
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for f, inner := range v.Fields() {
			if isTwistable(v.Type(), f) {
				t.walk(inner, f.Name, store)
			}
		}
		return
	case v.IsZero():
		t.unset = append(t.unset, change)
		return
	}
	t.written = append(t.written, change)
	switch v.Kind() {
	case reflect.String: // most faults are in text
		if t.written = append(t.written, change, change); t.rewrite != nil {
			v.SetString(t.rewrite(v.String()))
			store()
		}
	case reflect.Pointer:
		t.walk(v.Elem(), field, store)
	case reflect.Interface:
		inner := settable(v.Elem())
		if inner.Kind() == reflect.Pointer { // a oneof, which never holds nil
			inner = inner.Elem()
			t.walk(inner, field, store)
		} else {
			t.walk(inner, field, func() { v.Set(inner); store() })
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			t.walkItem(v.Index(i), field, store)
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			inner := settable(v.MapIndex(key))
			t.walkItem(inner, key.String(), func() { v.SetMapIndex(key, inner); store() })
		}
	}
}

// walkItem never makes an item nil: no decoder gives such a list.
func (t *twister) walkItem(item reflect.Value, field string, store func()) {
	if item.Kind() == reflect.Pointer {
		item = item.Elem()
	}
	t.walk(item, field, store)
}

func isTwistable(owner reflect.Type, field reflect.StructField) bool {
	if owner == reflect.TypeFor[metav1.ObjectMeta]() {
		return field.Name == "Labels" || field.Name == "Annotations"
	}
	return field.IsExported() && field.Name != "TypeMeta"
}

func settable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(slices.Values(m.MapKeys()), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
}

func (t *twister) change(v reflect.Value, field string) {
	switch old := v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Unix(pick(t.Rand, integers), 0)))
	case json.RawMessage:
		v.SetBytes(t.document(old))
	case []byte:
		v.SetBytes([]byte(t.text(field, string(old))))
	default:
		t.changeByKind(v, field)
	}
}

func (t *twister) changeByKind(v reflect.Value, field string) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		v.SetString(t.text(field, v.String()))
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.CanInt():
		v.SetInt(pick(t.Rand, integers))
	case v.CanUint():
		v.SetUint(uint64(pick(t.Rand, integers)))
	case v.CanFloat():
		v.SetFloat(pick(t.Rand, fractions))
	case kind == reflect.Interface && v.NumMethod() == 0:
		var other any
		_ = json.Unmarshal([]byte(pick(t.Rand, documents)), &other) // each is JSON
		v.Set(reflect.ValueOf(&other).Elem())
	case kind == reflect.Interface, !v.IsZero() && t.IntN(3) == 0:
		v.SetZero()
	case kind == reflect.Pointer:
		v.Set(t.fresh(v.Type(), field))
	case kind == reflect.Slice:
		t.lengthen(v, field)
	case kind == reflect.Map:
		t.addEntry(v, field)
	}
}

// fresh returns an empty value, or one with a hostile field.
func (t *twister) fresh(of reflect.Type, field string) reflect.Value {
	if of.Kind() == reflect.Pointer {
		return t.fresh(of.Elem(), field).Addr()
	}
	v, inner := reflect.New(of).Elem(), twister{Rand: t.Rand}
	if inner.walk(v, field, func() {}); len(inner.unset) > 0 && t.IntN(4) > 0 {
		pick(t.Rand, inner.unset)()
	}
	return v
}

func (t *twister) lengthen(list reflect.Value, field string) {
	if list.Len() == 0 || t.IntN(3) == 0 {
		list.Set(reflect.Append(list, t.fresh(list.Type().Elem(), field)))
		return
	}
	repeated := list.Index(t.IntN(list.Len()))
	for range pick(t.Rand, []int{1, 1, 1, 2, 20}) {
		list.Set(reflect.Append(list, repeated))
	}
}

// addEntry may give a value a second key, which is like its own.
func (t *twister) addEntry(m reflect.Value, field string) {
	key, value := "", t.fresh(m.Type().Elem(), field)
	if m.Len() > 0 {
		like := pick(t.Rand, sortedKeys(m))
		key, value = like.String(), m.MapIndex(like)
	} else {
		m.Set(reflect.MakeMap(m.Type()))
	}
	m.SetMapIndex(reflect.ValueOf(t.text(field, key)).Convert(m.Type().Key()), value)
}

func (t *twister) document(old []byte) []byte {
	var parsed any
	if json.Unmarshal(old, &parsed) == nil {
		Twist(t.Rand, &parsed)
		if encoded, err := json.Marshal(parsed); err == nil {
			return encoded
		}
	}
	return []byte(pick(t.Rand, documents))
}

// Rewrite passes each text that [Twist] could change through a function.
func Rewrite(target any, rewrite func(string) string) {
	t := twister{rewrite: rewrite}
	t.walk(reflect.ValueOf(target).Elem(), "", func() {})
}
