package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// outputOf knows as much of a shell as the manual's sessions use: cat, and a pipe into head.
func outputOf(t *testing.T, typed string) string {
	typed, limit, isCut := strings.Cut(typed, " | head -n ")
	words := strings.Fields(typed)
	if words[0] == "cat" {
		return textOf(t, words[1])
	}
	var output strings.Builder
	if words[0] != "xdskit" || run(t.Context(), words[1:], nil, &output, &output) == exitCannotRun {
		t.Errorf("%s cannot be run: %s", typed, &output)
	}
	if n, _ := strconv.Atoi(limit); isCut {
		return strings.Join(strings.SplitAfter(output.String(), "\n")[:n], "")
	}
	return output.String()
}

var (
	// shellNoise is comments, continued lines, redirections and assignments before a command.
	shellNoise   = regexp.MustCompile(`(?m) #.*|\\\n| > \S+|^(?:\w+=\S* ?)+`)
	substitution = regexp.MustCompile(`[$<]\(([^()]*)\)`)
	separator    = regexp.MustCompile(`[\n|&]`)
	shellWord    = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

// commandsOf returns the words of each command of a script, those within $(...) and <(...) too.
func commandsOf(script string) (commands [][]string) {
	for _, inner := range substitution.FindAllStringSubmatch(script, -1) {
		script = strings.Replace(script, inner[0], "OUTPUT", 1) + "\n" + inner[1]
	}
	for _, command := range separator.Split(shellNoise.ReplaceAllString(script, " "), -1) {
		words := shellWord.FindAllString(command, -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `'"`)
		}
		if len(words) > 0 {
			commands = append(commands, words)
		}
	}
	return commands
}

// checkScript runs xdskit. Other programs need a cluster or a terminal, or are these very
// tests, so it checks only that what they name exists.
func checkScript(t *testing.T, p page, script string) {
	folder := "."
	if strings.HasPrefix(p.path, "examples") {
		folder = filepath.Dir(p.path)
	}
	for _, words := range commandsOf(script) {
		switch program, args := words[0], words[1:]; {
		case program == "xdskit":
			mustRun(t, args)
		case program == "go":
			checkGoCommand(t, folder, args)
		case program == "make":
			if !strings.Contains(textOf(t, "Makefile"), "\n"+args[0]+":") {
				t.Errorf("the Makefile has no target %s", args[0])
			}
		case program == "docker" || program == "kubectl":
			if at := slices.Index(args, "-f"); at >= 0 {
				glob(t, args[at+1])
			}
		case strings.Contains(program, "/"):
			if file, err := os.Stat(program); err != nil || file.Mode()&0o100 == 0 {
				t.Errorf("%s is no script: %v", program, err)
			}
		case !slices.Contains([]string{"curl", "envoy", "mktemp", "python3", "source"}, program):
			t.Errorf("nothing checks the command %q", words)
		}
	}
}

func mustRun(t *testing.T, args []string) {
	if args[0] == "serve" {
		startServe(t, args[1:]...).stop()
		return
	}
	stdin := strings.NewReader(textOf(t, "examples/ingress/shop.yaml")) // for what kubectl would print
	var output strings.Builder
	if code := run(t.Context(), args, stdin, &output, &output); code != 0 {
		t.Errorf("xdskit %q exits with %d: %s", args, code, &output)
	}
}

func checkGoCommand(t *testing.T, folder string, args []string) {
	var tests strings.Builder
	for _, arg := range args {
		if !strings.HasPrefix(arg, ".") || arg == "./..." {
			continue
		}
		if args[0] == "run" && filepath.Join(folder, arg) == filepath.Join("cmd", "xdskit") {
			mustRun(t, args[2:])
		}
		for _, path := range glob(t, filepath.Join(folder, arg, "*.go")) {
			tests.WriteString(textOf(t, path))
		}
	}
	if at := slices.Index(args, "-run"); at >= 0 && !regexp.MustCompile(`func Test\w*`+args[at+1]).MatchString(tests.String()) {
		t.Errorf("go %q runs no test", args)
	}
	if slices.Contains(args, "-update") && !strings.Contains(tests.String(), `flag.Bool("update"`) {
		t.Errorf("go %q has no flag -update", args)
	}
}

var flagName = regexp.MustCompile(`[ \[](?:--([\w-]+)|-(\w))`)

func checkUsage(t *testing.T, usage string) {
	command, rest, err := newRootCommand().Find(strings.Fields(usage)[1:2])
	if err != nil || len(rest) > 0 {
		t.Fatalf("there is no command for %s: %v", usage, err)
	}
	for _, name := range flagName.FindAllStringSubmatch(usage, -1) {
		if command.Flags().Lookup(name[1]) == nil && command.Flags().ShorthandLookup(name[2]) == nil {
			t.Errorf("%s has no flag%s", command.Name(), name[0])
		}
	}
}
