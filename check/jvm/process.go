package jvm

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"example.com/threadlife/check/internal/hang"
	"example.com/threadlife/spec"
)

// launch is all that it takes to start a JVM that runs a scenario.
type launch struct {
	*JDK
	code    *generator
	vm      spec.VM
	classes string
	// gates are those that the agent is to put into the class library. With none there is no agent.
	gates []string
	// patience is how many milliseconds every thread must have been blocked for a hang.
	patience int
	// hangs has the model's, which are believed after a much shorter time. It is nil in a replay.
	hangs *hang.Set
	plan  string
}

// silence is how long a JVM may say nothing. The harness reports a hang of the scenario well before.
var silence = time.Minute

// runs starts one JVM after another, and yields their trials. It ends after an error.
func (l *launch) runs(ctx context.Context) iter.Seq2[*run, error] {
	return func(yield func(*run, error) bool) {
		for more := true; more && ctx.Err() == nil; {
			err := l.once(ctx, func(r *run) bool {
				more = yield(r, nil)
				return more
			})
			if err != nil && more && ctx.Err() == nil {
				yield(nil, fmt.Errorf("%s on %s: %w", l.code.Name, l.build, err))
				return
			}
		}
	}
}

// once runs one JVM, in a folder of its own, until it ends or take has had enough.
func (l *launch) once(ctx context.Context, take func(*run) bool) error {
	dir, err := os.MkdirTemp("", "threadlife-jvm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	// The JVM splits its options at = and :, which the cache's path may have, so it is given links.
	err = errors.Join(os.Symlink(l.harness, filepath.Join(dir, "harness")), os.Symlink(l.classes, filepath.Join(dir, "classes")),
		os.WriteFile(filepath.Join(dir, "plan"), []byte(l.plan), 0o600))
	if err != nil {
		return err
	}
	events, sink, err := os.Pipe()
	if err != nil {
		return err
	}
	defer events.Close()

	var log head
	alive, kill := context.WithCancel(ctx)
	defer kill()
	cmd := l.command(alive, "java", l.arguments()...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles, cmd.WaitDelay = dir, &log, &log, []*os.File{sink}, time.Second
	answers, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if sink.Close(); err != nil {
		return err
	}
	defer cmd.Wait() //nolint:errcheck // reaps the JVM, even if take panics
	defer kill()
	defer context.AfterFunc(alive, func() { events.Close() })()

	last, told, err := l.read(events, answers, take)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		last.History, last.Hang = nil, fmt.Sprintf("the whole JVM said nothing for %v, and was ended", silence)
		kill()
		take(last)
		return nil
	case err != nil || last == nil:
		return err
	}
	defer time.AfterFunc(silence, kill).Stop()
	if err := cmd.Wait(); err != nil {
		// Ctrl-C reaches the JVM too, and may end it before it ends ctx.
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
		return fmt.Errorf("the JVM crashed or failed (%w)%s", err, log.excerpt())
	}
	switch {
	case told:
	case l.code.exits && len(last.calls) > 0:
		last.exited()
		take(last)
	default:
		return fmt.Errorf("the JVM ended before any trial did%s", log.excerpt())
	}
	return nil
}

// read hands over whole trials. At the end of the events it returns the trial that was begun, and
// whether there was any before it. It returns no trial if take has had enough.
func (l *launch) read(events *os.File, answers io.Writer, take func(*run) bool) (begun *run, told bool, err error) {
	lines := bufio.NewReaderSize(deadlined{events}, 64<<10)
	for begun = l.newRun(); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) { // a line that was cut short is dropped
			return begun, told, nil
		} else if err != nil {
			return begun, told, err
		}
		if places, asks := strings.CutPrefix(line, "ask"); asks {
			answer := "n"
			if l.hangs.Allows(l.code.places(strings.Fields(places))) {
				answer = "y"
			}
			fmt.Fprint(answers, answer) // if the JVM has ended meanwhile, the end of the events says so
			continue
		}
		whole, err := begun.event(strings.TrimSuffix(line, "\n"))
		if err != nil || whole && !take(begun) {
			return nil, true, err
		}
		if whole {
			begun, told = l.newRun(), true
		}
	}
}

// deadlined gives each read its own time, so that a slow consumer is not taken for a silent JVM.
type deadlined struct{ *os.File }

func (d deadlined) Read(p []byte) (int, error) {
	if err := d.SetReadDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	return d.File.Read(p)
}

func (l *launch) arguments() []string {
	// On the boot class path, classes load without a lock of Java's, and the class library can call them.
	args := []string{
		"-Xbootclasspath/a:harness" + string(os.PathListSeparator) + "classes", "-cp", ".",
		"-XX:MaxRAM=2g", // a heap of 512 MiB, unless JAVA_TOOL_OPTIONS asks for more
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UsePerfData", "-XX:-CreateCoredumpOnCrash",
		"-Djdk.virtualThreadScheduler.parallelism=" + strconv.Itoa(len(l.code.Threads)),
	}
	if l.release > 8 {
		args = append(args, "--add-opens=java.base/java.lang=ALL-UNNAMED", "-Xlog:disable")
	}
	if l.release > 21 {
		args = append(args, "--enable-native-access=ALL-UNNAMED")
	}
	if len(l.gates) > 0 {
		args = append(args, "-javaagent:"+filepath.Join("harness", agent)+"="+strings.Join(l.gates, ","))
	}
	if l.plan != "" || l.code.exits {
		// Such a JVM is short-lived, and a thread that lies in wait must be quick from the first attempts.
		args = append(args, "-XX:TieredStopAtLevel=1")
	}
	if l.plan != "" {
		args = append(args, "-XX:Tier3InvocationThreshold=20", "-XX:Tier0InvokeNotifyFreqLog=4")
	}
	round := l.patience
	switch {
	case l.hangs == nil || l.hangs.Empty():
	case l.code.exits:
		round = exitsPatience
	default:
		round = shortPatience
	}
	return append(args, "Runner", filepath.Join("harness", library), strconv.Itoa(round), strconv.Itoa(l.patience/round), "plan")
}
