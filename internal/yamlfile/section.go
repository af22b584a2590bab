package yamlfile

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

// Section is a part of a file that can be parsed alone: as a rule one YAML document,
// or some JSON values in a row.
type Section struct {
	File string
	text []byte
	// LinesBefore turns a line of text, as its nodes have it, into one of the file.
	LinesBefore int
}

// Split decodes a file's bytes and cuts them at each "---".
func Split(file string, data []byte) ([]Section, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, FileError(file, err)
	}
	var sections []Section
	var start, end, linesBefore, lines int
	afterDirective := false // a directive such as %YAML belongs with the marker after it
	for line := range bytes.Lines(text) {
		if isDocumentMarker(line) {
			if !afterDirective {
				sections = append(sections, Section{file, text[start:end], linesBefore})
				start, linesBefore = end, lines
			}
			if len(sections) > maxDocuments {
				return nil, &Error{File: file, Line: lines + 1, Err: errTooManyDocuments}
			}
			afterDirective = false
		}
		afterDirective = afterDirective || line[0] == '%'
		end += len(line)
		lines++
	}
	return append(sections, Section{file, text[start:], linesBefore}), nil
}

const (
	documentMarker = "---"
	whitespace     = " \t\r\n"
)

// YAML allows such a line nowhere but between documents, not even in a block of text.
func isDocumentMarker(line []byte) bool {
	rest, ok := bytes.CutPrefix(line, []byte(documentMarker))
	return ok && (len(rest) == 0 || bytes.ContainsAny(rest[:1], whitespace))
}

// Parse returns the section's documents that are not empty. They hold no alias or merge key.
func (s Section) Parse(used *Usage) ([]*yaml.Node, error) {
	documents, fault := parseText(s.text)
	if fault != nil {
		return nil, s.ErrorAt(fault.line, fault.err)
	}
	var roots []*yaml.Node
	for _, document := range documents {
		root, fault := expander{used}.expand(document, 0, nil)
		if fault != nil {
			return nil, s.ErrorAt(fault.line, fault.err)
		}
		if !IsNull(root) {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

// syntaxFault is a place in a section past which it cannot be read.
type syntaxFault struct {
	line int
	err  error
}

// ErrorAt places an error at a line of the section.
func (s Section) ErrorAt(line int, err error) *Error {
	return &Error{File: s.File, Line: s.LinesBefore + line, Err: err}
}

// lineAt returns the number of the line that has the byte at an offset.
func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func parseText(text []byte) ([]*yaml.Node, *syntaxFault) {
	if hasTooManyValues(text) {
		return nil, &syntaxFault{1, errDocumentTooLarge}
	}
	if bytes.Contains(text, []byte("%TAG")) { // far quicker than the pattern
		if at := tagDirective.FindIndex(text); at != nil {
			return nil, &syntaxFault{lineAt(text, at[1]), errors.New("a %TAG directive is not supported; remove it")}
		}
	}
	body := bytes.TrimPrefix(text, []byte(documentMarker))
	members, inBraces := bytes.CutPrefix(bytes.TrimLeft(body, whitespace), []byte("{"))
	if !inBraces || !bytes.HasPrefix(bytes.TrimLeft(members, whitespace), []byte(`"`)) {
		return parseYAML(text)
	}
	documents, fault := parseJSON(body)
	if fault != nil {
		// YAML's flow style may start as JSON does.
		if documents, err := decodeYAML(text); err == nil {
			return documents, nil
		}
	}
	return documents, fault
}
