// Threadlife answers "can this happen to a JVM thread, and why?". Run it without arguments for help.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/threadlife/spec"
)

const exitBadInput = 2

var exitCodes = map[spec.Verdict]int{spec.Pass: 0, spec.Fail: 1, spec.Incomplete: 3}

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first Ctrl-C asks for the figures so far. A second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs a command line, and returns its exit code.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	out := &checkedWriter{stream: stdout}
	a := &app{out: out, errOut: stderr, verdict: spec.Pass}
	root := &cobra.Command{
		Use:   "threadlife",
		Short: "A model checker and test harness for the JVM thread lifecycle",
		Long: `threadlife answers "can this happen to a JVM thread, and why?".

A SCENARIO is a .threads file or a built-in name, and a VM is a .protocol file or a built-in name.
explore, run and replay also check ordinary Java files.
Exit codes: 0 everything holds, 1 something does not, 2 bad usage or input, 3 incomplete.`,
		Example: `  threadlife list
  threadlife explore attach-restart --mutate drop:start.eetop-guard
  threadlife explore Worker.java
  threadlife learn`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(listCommand(a), protocolCommand(a), exploreCommand(a), runCommand(a), conformCommand(a), replayCommand(a), verifyCommand(a), exportCommand(a),
		windowsCommand(a), whyCommand(a), huntCommand(a), racesCommand(a), learnCommand(a), playgroundCommand(a))
	refuseUnknownTopics(root)
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	a.clearProgress()
	switch {
	case out.err != nil:
		err = fmt.Errorf("cannot write to standard output: %w", cmp.Or(errors.Unwrap(out.err), out.err))
	case err != nil && ctx.Err() != nil:
		fmt.Fprintln(stderr, "threadlife: incomplete: interrupted")
		a.judge(spec.Incomplete)
		err = nil
	}
	if err = errors.Join(err, a.unsaved); err != nil {
		fmt.Fprintln(stderr, "threadlife:", err)
		return exitBadInput
	}
	return exitCodes[a.verdict]
}

// version is what Go has stamped on the build. For one from a checkout, that names the commit.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return info.Main.Version + " " + info.GoVersion
}

// refuseUnknownTopics makes "help nosuch" bad usage. Cobra would print a remark and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it has just been added
	help.Args = func(_ *cobra.Command, topic []string) error {
		_, rest, err := root.Find(topic)
		if err == nil && len(rest) > 0 {
			err = fmt.Errorf("there is no help on %q", strings.Join(topic, " "))
		}
		return err
	}
}
