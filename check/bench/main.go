//go:build linux

// Bench measures threadlife beside SPIN and the JDK, and prints docs/tables/performance.md.
// Run it from the checkout, on a quiet machine that has spin, gcc and java:
//
//	go run ./check/bench
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	small := flag.Bool("small", false, "use small scenarios, to try the command; the figures then mean little")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	family := fullSize
	if *small {
		family = smallSize
	}
	tables, err := measureAll(ctx, family)
	if stop(); err != nil {
		log.Fatal(err)
	}
	fmt.Print(tables)
}

type bench struct {
	ctx    context.Context
	dir    string
	binary string
	// The rows of the table of targets, and of the two that give its details.
	targets, unreduced, reduced []string
	// What the unreduced searches showed: each member's states, and the cores on which SPIN is fastest.
	sizes     map[member]int64
	spinCores int
}

func measureAll(ctx context.Context, f family) (string, error) {
	dir, err := os.MkdirTemp("", "threadlife-bench")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only litter is at stake
	b := &bench{ctx: ctx, dir: dir, binary: filepath.Join(dir, "threadlife"), sizes: map[member]int64{}}
	if _, err := b.measure(1, "", "go", "build", "-o", b.binary, module+"/cmd/threadlife"); err != nil {
		return "", err
	}
	for _, part := range []func(family) error{b.programs, b.unreducedSearch, b.reducedSearch, b.hugeSearch, b.scaling, b.builtIns, b.verify, b.startJoin} {
		if err := part(f); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("On %d cores, %s/%s, with %s.\n\n", runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version()) +
		table(b.targets, "Measure", "Target", "Measured", "Met") + "\n" +
		table(b.unreduced, "No reduction", "States", "threadlife", "SPIN", "Faster by", "threadlife", "SPIN", "Share") + "\n" +
		table(b.reduced, "With reductions", "threadlife", "SPIN, keeping results", "Faster by", "SPIN, dropping results", "Faster by"), nil
}

const module = "example.com/threadlife"

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func table(rows []string, heads ...string) string {
	return row(heads...) + strings.Repeat("|---", len(heads)) + "|\n" + strings.Join(rows, "")
}

func (b *bench) target(measure, target string, met bool, format string, args ...any) {
	b.targets = append(b.targets, row(measure, target, fmt.Sprintf(format, args...), map[bool]string{true: "yes", false: "**no**"}[met]))
}
