// Package spin has SPIN check a machine, as a second opinion on the search. It needs spin and gcc.
package spin

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Result is what SPIN found. It stops at the first broken invariant, and finds no livelock.
type Result struct {
	States int64
	// Broken is empty if every assertion holds.
	Broken spec.InvariantName
}

// Reduction says how SPIN may shrink its search.
type Reduction string

// The reductions. AllReductions also drops every variable that is only written, and so the results of calls.
const (
	NoReduction   Reduction = "no reduction"
	PartialOrder  Reduction = "partial order"
	AllReductions Reduction = "all reductions"
)

const (
	model = "model.pml"
	// noClaims has SPIN check only the invariants, and so stop only where one of those breaks.
	noClaims = "-DNO_CLAIMS"
)

// Verify has SPIN search a machine without reduction.
func Verify(ctx context.Context, m *sm.Machine) (Result, error) {
	dir, err := os.MkdirTemp("", "threadlife-spin")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only litter is at stake
	pan, err := Build(ctx, m, dir, NoReduction, "-O0")
	if err != nil {
		return Result{}, err
	}
	report, err := run(ctx, dir, pan, "-n", "-w20", "-m1000000")
	if err != nil {
		return Result{}, err
	}
	states, safe, err := Read(report)
	if err != nil || safe {
		return Result{States: states}, err
	}
	broken, err := brokenInvariant(ctx, dir)
	return Result{states, broken}, err
}

// Build generates SPIN's safety verifier for a machine in a folder, and returns its path.
func Build(ctx context.Context, m *sm.Machine, dir string, reduction Reduction, gccFlags ...string) (string, error) {
	text, err := m.Promela()
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, model), []byte(text), 0o600); err != nil {
		return "", err
	}
	generate, compile := []string{noClaims, "-a", model}, append([]string{"-w", "-DSAFETY", "-o", "pan", "pan.c"}, gccFlags...)
	if reduction != AllReductions {
		generate = append([]string{"-o2"}, generate...)
	}
	if reduction == NoReduction {
		compile = append(compile, "-DNOREDUCE")
	}
	if _, err := run(ctx, dir, "spin", generate...); err != nil {
		return "", err
	}
	_, err = run(ctx, dir, "gcc", compile...)
	return filepath.Join(dir, "pan"), err
}

func run(ctx context.Context, dir, program string, args ...string) (string, error) {
	c := exec.CommandContext(ctx, program, args...)
	c.Dir = dir
	output, err := c.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, output)
	}
	return string(output), err
}

var (
	totals   = regexp.MustCompile(`errors: (\d+)\n\s*(\S+) states, stored`)
	cutShort = regexp.MustCompile(`Search not completed|max search depth too small|out of memory`)
	failedAt = regexp.MustCompile(model + `:(\d+), Error: assertion violated`)
	named    = regexp.MustCompile(`assert\(.*/\* (.+) \*/$`)
)

// Read makes sense of what a verifier printed. A search that was cut short is an error.
func Read(report string) (states int64, safe bool, err error) {
	found := totals.FindStringSubmatch(report)
	if found == nil || found[1] == "0" && cutShort.MatchString(report) {
		return 0, false, fmt.Errorf("SPIN did not finish:\n%s", report)
	}
	count, err := strconv.ParseFloat(found[2], 64) // from 10^8 on it has an exponent
	return int64(count), found[1] == "0", err
}

// brokenInvariant replays the trail, and reads the comment on the assertion that fails.
func brokenInvariant(ctx context.Context, dir string) (spec.InvariantName, error) {
	replay, _ := run(ctx, dir, "spin", noClaims, "-o2", "-t", model) // what it printed says whether it worked
	text, err := os.ReadFile(filepath.Join(dir, model))
	if err != nil {
		return "", err
	}
	if at := failedAt.FindStringSubmatch(replay); at != nil {
		line, _ := strconv.Atoi(at[1])
		if name := named.FindStringSubmatch(strings.Split(string(text), "\n")[line-1]); name != nil {
			return spec.InvariantName(name[1]), nil
		}
	}
	return "", fmt.Errorf("SPIN found an error that is no broken invariant:\n%s", replay)
}
