package explain

import (
	"cmp"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/yamlfile"
)

// Case is one request of a test table.
type Case struct {
	Name    string            `yaml:"name"`
	Method  string            `yaml:"method"`
	URL     string            `yaml:"url"`
	Headers map[string]string `yaml:"headers"`
	From    string            `yaml:"from"`
	To      string            `yaml:"to"`
	Want    Want              `yaml:"expect"`

	// Line is where it is written.
	Line int `yaml:"-"`
}

// Request returns what the case sends.
func (c Case) Request() Request {
	return Request{Method: c.Method, URL: c.URL, Headers: c.Headers, From: c.From, To: c.To}
}

// Title returns its name, or else its request.
func (c Case) Title() string { return cmp.Or(c.Name, cmp.Or(c.Method, "GET")+" "+c.URL) }

type table struct {
	Tests []Case `yaml:"tests"`
}

func (t *table) Validate() error {
	var faults check.Faults
	faults.Require(len(t.Tests) > 0, "tests", "must list some requests")
	for i, c := range t.Tests {
		_, err := c.Request().parse()
		faults.AddItem("tests", i, err)
		faults.Add(check.Item("tests", i)+".expect", c.Want.Validate())
	}
	return faults.Err()
}

// LoadTable reads the cases in a YAML file. The error names the line of each fault.
func LoadTable(path string) ([]Case, error) {
	var written table
	lineOf, err := yamlfile.Load(path, &written)
	if err != nil {
		return nil, err
	}
	for i := range written.Tests {
		written.Tests[i].Line = lineOf(check.Item("tests", i))
	}
	return written.Tests, nil
}
