package main

import (
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// declarations returns Go source for all that a package exports, without the functions' code.
func declarations(pkg *types.Package) ([]byte, error) {
	p := printer{pkg: pkg, imports: map[string]string{}}
	var body strings.Builder
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			body.WriteString("\n" + p.object(object) + "\n")
		}
	}
	source := "package " + pkg.Name() + "\n\n"
	for _, name := range slices.Sorted(maps.Keys(p.imports)) {
		if isInternal(p.imports[name]) { // apidiff knows another package's types by name alone
			return nil, fmt.Errorf("its API shows a type of %s, whose changes would go unchecked", p.imports[name])
		}
		source += fmt.Sprintf("import %s %q\n", name, p.imports[name])
	}
	return format.Source([]byte(source + body.String() + "\n"))
}

type printer struct {
	pkg *types.Package
	// imports has paths by the names that they were given.
	imports map[string]string
}

var bareVersion = regexp.MustCompile(`^v\d`)

func (p printer) qualify(other *types.Package) string {
	if other == p.pkg {
		return ""
	}
	name := other.Name()
	if bareVersion.MatchString(name) {
		name = path.Base(path.Dir(other.Path())) + name
	}
	for p.imports[name] != "" && p.imports[name] != other.Path() {
		name += "_"
	}
	p.imports[name] = other.Path()
	return name
}

func (p printer) text(t types.Type) string { return types.TypeString(t, p.qualify) }

func (p printer) signature(f *types.Func) string {
	return f.Name() + strings.TrimPrefix(p.text(f.Type()), "func")
}

func (p printer) object(object types.Object) string {
	switch object := object.(type) {
	case *types.Const:
		if basic, ok := object.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
			return fmt.Sprintf("const %s = %s", object.Name(), object.Val().ExactString())
		}
		return fmt.Sprintf("const %s %s = %s", object.Name(), p.text(object.Type()), object.Val().ExactString())
	case *types.Func:
		if object.Signature().TypeParams().Len() > 0 { // the checker wants a body of these alone
			return "func " + p.signature(object) + " {}"
		}
	case *types.TypeName:
		if !object.IsAlias() {
			return p.named(object.Type().(*types.Named))
		}
	}
	return types.ObjectString(object, p.qualify)
}

func (p printer) named(named *types.Named) string {
	lines := []string{"type " + p.text(named) + " " + p.underlying(named.Underlying())}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, fmt.Sprintf("func (%s) %s", p.text(method.Signature().Recv().Type()), p.signature(method)))
		}
	}
	slices.Sort(lines[1:])
	return strings.Join(lines, "\n")
}

// underlying keeps, of what is unexported, only what users can notice: whether a struct can be
// compared, and whether an interface can be implemented.
func (p printer) underlying(t types.Type) string {
	var members []string
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() && field.Embedded() {
				members = append(members, p.text(field.Type()))
			} else if field.Exported() {
				members = append(members, field.Name()+" "+p.text(field.Type()))
			}
		}
		if len(members) < t.NumFields() && !types.Comparable(t) {
			members = append(members, "_ func() // not comparable")
		}
		return block("struct", members)
	case *types.Interface:
		if !t.IsMethodSet() {
			break
		}
		for method := range t.Methods() {
			if method.Exported() {
				members = append(members, p.signature(method))
			}
		}
		if len(members) < t.NumMethods() {
			members = append(members, "sealed()")
		}
		return block("interface", members)
	}
	return p.text(t)
}

func block(keyword string, members []string) string {
	if len(members) == 0 {
		return keyword + "{}"
	}
	return keyword + " {\n" + strings.Join(members, "\n") + "\n}"
}
