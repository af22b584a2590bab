//go:build interop

// Package interop tests against servers that Maven builds, from the projects in testdata.
// "make interop" runs it.
package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/registrytest"
)

// A javaProgram is a compiled project.
type javaProgram struct{ classPath, mainClass string }

// buildMaven compiles a copy of testdata/PROJECT, whose POM pins maven-dependency-plugin.
func buildMaven(t *testing.T, project, mainClass string) javaProgram {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", project))); err != nil {
		t.Fatal(err)
	}
	maven := exec.CommandContext(t.Context(), "mvn", "--batch-mode", "--quiet", "compile", "dependency:build-classpath", "-Dmdep.outputFile=classpath")
	maven.Dir = dir
	if output, err := maven.CombinedOutput(); err != nil {
		t.Fatalf("building %s needs Maven and a JDK: %v\n%s", project, err, output)
	}
	dependencies, err := os.ReadFile(filepath.Join(dir, "classpath"))
	if err != nil {
		t.Fatal(err)
	}
	return javaProgram{filepath.Join(dir, "target", "classes") + string(os.PathListSeparator) + string(dependencies), mainClass}
}

// start runs the program until stop is called or the test ends, and returns once it is ready.
func (p javaProgram) start(t *testing.T, isReady func() bool, args ...string) (stop func()) {
	t.Helper()
	options := []string{"-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + t.TempDir(), "-cp", p.classPath, p.mainClass}
	return registrytest.Launch(t, isReady, "java", slices.Concat(options, args)...)
}
