package yamlfile

import (
	"fmt"
	"regexp"
)

// MaxFileSize is the most bytes that are read.
const MaxFileSize = 64 << 20

// These bound the time and memory that one file can take. docs/limits.md lists them.
const (
	maxDocuments      = 500_000
	maxDocumentValues = 4_000_000
	maxDepth          = 200
	maxKeySize        = 1024
	maxProtoSize      = 4 << 20
	maxAliasedValues  = 1_000_000
	// A long text behind an alias counts as one more value for each bytesPerValue bytes.
	bytesPerValue  = 64
	maxProblemText = 32 << 20
)

var (
	errFileTooLarge     = fmt.Errorf("larger than %d MiB; split it into several files", MaxFileSize>>20)
	errTooManyDocuments = fmt.Errorf("the file has more than %d documents; split it", maxDocuments)
	errDocumentTooLarge = fmt.Errorf("the document has more than %d values; split it", maxDocumentValues)
	errTooDeep          = fmt.Errorf("nested more than %d deep, or an alias is inside its own anchor", maxDepth)
	errKeyTooLong       = fmt.Errorf("a key is longer than %d bytes", maxKeySize)
	errProtoTooLarge    = fmt.Errorf("is larger than %d MiB; split the object", maxProtoSize>>20)
	errTooManyAliases   = fmt.Errorf("the file's aliases stand for more than %d values; write them out, or split the file", maxAliasedValues)
	errTooManyProblems  = fmt.Errorf("the file's problems fill more than %d MiB; check a part of it first", maxProblemText>>20)
)

// Usage is what a part of a file takes of the limits that hold for the whole.
type Usage struct{ aliasedValues, problemText int }

// AddProblem counts the text of one.
func (u *Usage) AddProblem(field, message string) { u.problemText += len(field) + len(message) }

// Add counts another part.
func (u *Usage) Add(more Usage) {
	u.aliasedValues += more.aliasedValues
	u.problemText += more.problemText
}

// Check returns an error if it is past a limit.
func (u *Usage) Check() error {
	switch {
	case u.aliasedValues > maxAliasedValues:
		return errTooManyAliases
	case u.problemText > maxProblemText:
		return errTooManyProblems
	}
	return nil
}

// hasTooManyValues must judge before parsing, as a parsed value takes 80 times the
// room of "a,". It counts the marks that can bring one, wherever they stand.
func hasTooManyValues(text []byte) bool {
	if len(text) <= maxDocumentValues {
		return false
	}
	marks := 0
	for _, b := range text {
		switch b {
		case ',', ':', '-', '?', '[', '{':
			marks++
		}
	}
	return marks > maxDocumentValues
}

// tagDirective defines a prefix that the YAML library would copy at each use, with no limit.
var tagDirective = regexp.MustCompile(`(?:^|[\r\n\x{85}\x{2028}\x{2029}\x{feff}])%TAG[ \t]`)
