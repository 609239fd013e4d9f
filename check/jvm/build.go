package jvm

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/threadlife/internal/jdk"
)

//go:embed harness
var harness embed.FS

const (
	library = "libthreadlife.so"
	agent   = "agent.jar"
)

var errNoCompiler = errors.New("there is no such C compiler for the JNI library; install gcc or clang, or name one in CC")

func harnessFile(name string) string {
	text, _ := harness.ReadFile("harness/" + name) // embedded, and named by constants
	return string(text)
}

func (j *JDK) buildHarness(ctx context.Context) (string, error) {
	sources := jdk.Sources(harness, "harness")
	return jdk.Cached(j.kit.Home+"\n"+j.kit.Build+"\n"+runtime.GOARCH, sources, func(dir string) error {
		if err := j.cc(ctx, dir); err != nil {
			return err
		}
		if err := j.javac(ctx, dir, sources); err != nil {
			return err
		}
		return writeAgent(filepath.Join(dir, agent))
	})
}

// className is that of a scenario's class, unless it is one of a batch.
const className = "Generated"

// compile returns the folder with a scenario's class.
func (j *JDK) compile(ctx context.Context, source string) (string, error) {
	sources := map[string]string{className + ".java": source}
	return jdk.Cached(j.harness, sources, func(dir string) error { return j.javac(ctx, dir, sources) })
}

func (j *JDK) cc(ctx context.Context, dir string) error {
	cc := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	if _, err := exec.LookPath(cc[0]); err != nil {
		return fmt.Errorf("%s: %w", cc[0], errNoCompiler)
	}
	include := filepath.Join(j.kit.Home, "include")
	cc = append(cc, "-O2", "-shared", "-fPIC", "-pthread", "-I", include, "-I", filepath.Join(include, runtime.GOOS),
		"-o", filepath.Join(dir, library), filepath.Join(dir, "native.c"), "-ldl")
	_, err := jdk.Output(exec.CommandContext(ctx, cc[0], cc[1:]...))
	return cmp.Or(ctx.Err(), err)
}

func (j *JDK) javac(ctx context.Context, dir string, sources map[string]string) error {
	// A class path is split at each colon, which the cache's own path may have.
	classPath := "."
	if j.harness != "" {
		classPath = filepath.Join("..", filepath.Base(j.harness))
	}
	args := []string{"-d", ".", "-cp", classPath}
	if j.kit.Release > 8 {
		args = append(args, "-XDstringConcat=inline") // linking a call site takes locks, which getState can show
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if strings.HasSuffix(name, ".java") {
			args = append(args, name)
		}
	}
	return j.kit.Javac(ctx, dir, append(args, "-sourcepath", ".")...)
}

// writeAgent writes a jar that only names the agent, whose class is on the boot class path.
func writeAgent(path string) error {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	manifest, err := w.Create("META-INF/MANIFEST.MF")
	if err != nil {
		return err
	}
	fmt.Fprint(manifest, "Manifest-Version: 1.0\nPremain-Class: Agent\nCan-Retransform-Classes: true\n")
	if err := w.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, jar.Bytes(), 0o600)
}
