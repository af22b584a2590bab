package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

func parseYAML(text []byte) ([]*yaml.Node, *syntaxFault) {
	documents, err := decodeYAML(text)
	if err == nil {
		return documents, nil
	}
	line, content := failingLine(text, err)
	return nil, &syntaxFault{line, errors.New("invalid YAML: " + explainYAML(err, text, content))}
}

func decodeYAML(text []byte) ([]*yaml.Node, error) {
	return decodeYAMLFrom(bytes.NewReader(text))
}

func decodeYAMLFrom(r io.Reader) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(r)
	var roots []*yaml.Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// maxSearchedText bounds the search for a fault's line, which parses a text many times.
const maxSearchedText = 1 << 20

// failingLine returns the number and content of the line whose addition makes the
// text fail with err. The library's own number is that of the enclosing block, or
// one too low, or missing.
func failingLine(text []byte, err error) (int, []byte) {
	// The fault is seldom far before the place where the parser stops reading.
	reader := lineReader{rest: text}
	_, _ = decodeYAMLFrom(&reader)
	lastRead := max(len(text)-len(reader.rest)-1, 0)
	if lastRead > maxSearchedText {
		line, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:lastRead], '\n')+1:], []byte("\n"))
		return lineAt(text, lastRead), line
	}

	lines := bytes.SplitAfter(text[:lastRead+1], []byte("\n"))
	ends, end := make([]int, len(lines)), 0
	for i, line := range lines {
		end += len(line)
		ends[i] = end
	}
	failsWith := func(i int) bool {
		_, prefixErr := decodeYAML(text[:ends[i]])
		return prefixErr != nil && prefixErr.Error() == err.Error()
	}
	last, step := lineAt(text, lastRead)-1, 1
	for ; last >= step && failsWith(last-step); step *= 2 {
		last -= step
	}
	first := max(last-step+1, 0)
	i := first + sort.Search(last-first, func(i int) bool { return failsWith(first + i) })
	return i + 1, lines[i]
}

// lineReader gives at most a line at a time, so that rest shows how far a parser got.
type lineReader struct{ rest []byte }

func (r *lineReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.rest)
	if i := bytes.IndexByte(p[:n], '\n'); i >= 0 {
		n = i + 1
	}
	r.rest = r.rest[n:]
	return n, nil
}

var (
	yamlErrorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
	// slashComment looks only at the start, as a block of text further on may be code.
	slashComment = regexp.MustCompile(`^(---.*)?\s*//`)
)

// explainYAML rewords the library's error about a line of a text.
func explainYAML(err error, text, line []byte) string {
	message := yamlErrorPrefix.ReplaceAllString(err.Error(), "")
	indentation := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	switch {
	case strings.HasPrefix(message, "unknown anchor"): // the library quotes what may be a password
		return "an alias has no anchor in its document; quote a value that starts with *"
	case strings.Contains(message, "UTF-8"), strings.Contains(message, "control characters"):
		return message + "; save the file as UTF-8"
	case bytes.Contains(line, []byte("{{")):
		return message + "; if this is a template, render it first"
	case bytes.HasPrefix(line, []byte("```")):
		return message + "; remove the Markdown fence"
	case slashComment.Match(text):
		return message + "; remove the // comments, which neither JSON nor YAML has"
	case bytes.ContainsRune(indentation, '\t'):
		return message + "; indent with spaces, not tabs"
	case strings.Contains(message, "alphabetic or numeric"):
		return message + "; quote a value that starts with * or &"
	case bytes.ContainsRune(text, '\u00a0'):
		return message + "; look for a no-break space (U+00A0) in this document"
	}
	return message
}
