// Threadlife answers "can this happen to a JVM thread, and why?". Run it without arguments for help.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/threadlife/spec"
)

const exitBadInput = 2

var exitCodes = map[spec.Verdict]int{spec.Pass: 0, spec.Fail: 1, spec.Incomplete: 3}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks for the figures so far. A second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs a command line, and returns its exit code.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{out: stdout, errOut: stderr, verdict: spec.Pass}
	root := &cobra.Command{
		Use:   "threadlife",
		Short: "A model checker and test harness for the JVM thread lifecycle",
		Long: `threadlife answers "can this happen to a JVM thread, and why?".

A SCENARIO is a .threads file or a built-in name. Exit codes: 0 everything holds, 1 something
does not, 2 bad usage or input, 3 incomplete.`,
		Example: `  threadlife list
  threadlife explore attach-restart --mutate drop:start.eetop-guard
  threadlife learn`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(listCommand(a), exploreCommand(a), runCommand(a), replayCommand(a), verifyCommand(a), exportCommand(a),
		windowsCommand(a), whyCommand(a), huntCommand(a), racesCommand(a), learnCommand(a))
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	a.clearProgress()
	switch {
	case err != nil && ctx.Err() != nil:
		fmt.Fprintln(stderr, "threadlife: incomplete: interrupted")
		a.judge(spec.Incomplete)
	case err != nil:
		fmt.Fprintln(stderr, "threadlife:", err)
		return exitBadInput
	}
	return exitCodes[a.verdict]
}
