package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/threadlife/internal/web/examples"
	"example.com/threadlife/internal/web/exercises"
	"example.com/threadlife/spec"
)

const (
	ownPackage     = "example.com/threadlife/internal/web"
	checkerPackage = ownPackage + "/playground/wasm"
)

// Checker is the checker as WebAssembly, with the script by which Go runs it.
type Checker struct{ module, runtime []byte }

// BuildChecker compiles the checker with the go command, from the checkout that the working folder is in.
func BuildChecker(ctx context.Context) (*Checker, error) {
	folder, err := goCommand(ctx, "list", "-f", "{{.Dir}}", ownPackage)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("the playground is compiled by Go: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("the playground is compiled from threadlife's source, so run this in its checkout: %w", err)
	}
	if !hasOwnAssets(os.DirFS(folder)) {
		return nil, errors.New("this command was built from other sources than the checkout has; use go run ./cmd/threadlife playground")
	}
	root, err := goCommand(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "threadlife")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it is only litter
	c, module := &Checker{}, filepath.Join(scratch, "checker.wasm")
	if _, err := goCommand(ctx, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", module, checkerPackage); err != nil {
		return nil, err
	}
	if c.module, err = os.ReadFile(module); err != nil {
		return nil, err
	}
	c.runtime, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return c, err
}

func goCommand(ctx context.Context, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(out)), nil
}

// hasOwnAssets keeps an old command's scripts from being paired with a new checker, which they might not understand.
func hasOwnAssets(checkout fs.FS) bool {
	names, _ := fs.Glob(assets, "assets/*") // the pattern is sound
	for _, name := range names {
		own, _ := assets.ReadFile(name)
		if theirs, err := fs.ReadFile(checkout, name); err != nil || !bytes.Equal(own, theirs) {
			return false
		}
	}
	return true
}

// Playground writes the page on which programs are edited and checked.
func Playground(w io.Writer, c *Checker) error {
	own := withPlayer("report.css", "editor.css", "playground.css",
		"results.js", "report.js", "editor.js", "checker.js", "work.js", "settings.js", "menu.js", "outcome.js", "playground.js")
	p, err := newPage("threadlife playground", own, struct {
		Worker    string               `json:"worker"`
		VMs       []spec.VM            `json:"vms"`
		Examples  []examples.Example   `json:"examples"`
		Exercises []exercises.Exercise `json:"exercises"`
	}{string(c.runtime) + concat(".js", []asset{"worker.js"}), spec.VMs(), examples.All(), exercises.All()})
	if err != nil {
		return err
	}
	p.Checker = compress(c.module)
	return p.write(w)
}
