package main

import "testing"

func TestSuggestions(t *testing.T) {
	two := gatewayManifest("edge", httpListener) + gatewayManifest("inner", httpListener)
	runCases(t, []commandCase{
		{"a command", "", "trnaslate -f -", outcome{2, "", "Did you mean this?\n\ttranslate\n"}},
		{"a flag", "", "diff --assmue-refs", outcome{2, "", "unknown flag: --assmue-refs; did you mean --assume-refs?"}},
		{"the start of a flag", "", "bootstrap --ingress nginx", outcome{2, "", "did you mean --ingress-class?"}},
		{"one dash", "", "translate -gateway=edge", outcome{2, "", "did you mean --gateway?"}},
		{"a flag like no other", "", "serve --verbose", outcome{2, "", "; see xdskit serve --help"}},
		{"a value", "", "translate -o jsno", outcome{2, "", "did you mean json?"}},
		{"a registry", "", "serve --allow-registries consol", outcome{2, "", "did you mean consul?"}},
		{"a proxy's name", two, "translate -f - --gateway iner", outcome{2, "", "did you mean --gateway default/inner?"}},
		{"a proxy's namespace and kind", two, "translate -f - --istio-gateway infra/edge", outcome{2, "", "did you mean --gateway default/edge?"}},
		{"a sidecar's namespace", serviceManifest, "translate -f - --sidecar defaulz", outcome{0, "listeners:", "nothing in the namespace defaulz; did you mean default?"}},
	})
}

func TestCompletion(t *testing.T) {
	// The last line is cobra's directive to the shell: 4 offers no files.
	offers := func(lines string) outcome { return outcome{0, lines, "Completion ended"} }
	runCases(t, []commandCase{
		{"a script", "", "completion bash", outcome{0, "__start_xdskit", ""}},
		{"values", "", "__complete translate --dialect=", offers("nginx\nhigress\n:4\n")},
		{"the proxies of -f", "", "__complete translate -n shop -f - -f ../../examples/quickstart --gateway=", offers("shop/edge\n:4\n")},
		{"the proxies of arguments", "", "__complete diff ../../examples/quickstart --gateway=", offers("default/edge\n:4\n")},
		{"namespaces", "", "__complete translate -f ../../examples/mesh --sidecar=", offers("default\n:4\n")},
		{"no input", "", "__complete bootstrap --gateway=", offers(":4\n")},
		{"files for a file", "", "__complete translate --config=", offers(":0\n")},
		{"no files for an address", "", "__complete serve --listen=", offers(":4\n")},
	})
}

func TestVersion(t *testing.T) {
	want := outcome{0, "xdskit version " + version() + "\n", ""}
	runCases(t, []commandCase{{"the command", "", "version", want}, {"the flag", "", "--version", want}})
}
