package harness

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/machine"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/spec"
)

// Trial is what one real run has done.
type Trial struct {
	machine.Outcome
	// Breaks is the first invariant that it has broken. Detail is the line of an assert, the class
	// of an exception, or the states of the threads that have not ended.
	Breaks spec.InvariantName
	Detail string
	// Ended says that it has an Outcome. If not, and nothing Breaks, it was still running when its time was up.
	Ended bool

	// followed counts the marks of a plan, and parted names the one that no thread came to.
	followed int
	parted   string
}

// process is one running JVM. Launcher.java is the other side of its pipes.
type process struct {
	cmd      *exec.Cmd
	kill     context.CancelFunc
	commands io.WriteCloser
	events   *bufio.Reader
	log      jdk.Log
	exited   bool
}

func (b *Build) start(ctx context.Context, args ...string) (*process, error) {
	ctx, kill := context.WithCancel(ctx)
	// With few carriers, a virtual thread that is held at a gate could keep the others from running.
	p := &process{kill: kill, cmd: b.Command(ctx, "java", append([]string{
		"-ea", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djdk.virtualThreadScheduler.parallelism=64", "-cp", "harness", "Launcher",
	}, args...)...)}
	p.cmd.Dir, p.cmd.Stderr, p.cmd.WaitDelay = b.dir, &p.log, time.Second
	events, err := p.cmd.StdoutPipe()
	if err == nil {
		p.commands, err = p.cmd.StdinPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if p.events = bufio.NewReader(events); err != nil {
		kill()
	}
	return p, err
}

func (p *process) close() {
	if p.kill(); !p.exited {
		_ = p.cmd.Wait() // it only reaps the JVM
	}
}

// needsOwnJVM reports whether a program could tell that a JVM has run others, or would leave a trace in it.
func needsOwnJVM(p *java.Program) bool {
	for _, method := range []string{
		"VM.systemExit", "VM.runtimeHalt", "VM.addShutdownHook", "Model.createVirtual", "Thread.getName", "Thread.setDaemon", "OfPlatform.daemon",
		"Thread.setDefaultUncaughtExceptionHandler", "Thread.getDefaultUncaughtExceptionHandler",
	} {
		if p.Code.Reached[method] {
			return true
		}
	}
	return false
}

// maxOutput bounds what is kept of a program that prints for ever.
const maxOutput = 1 << 20

// run makes one trial. alone says that the JVM runs no other, and so may exit. The trial ends
// early once enough returns true, and the caller must then close the JVM.
func (p *process) run(program *java.Program, alone bool, enough func(*Trial) bool) (t Trial, _ error) {
	main := program.Code.Main
	fmt.Fprintln(p.commands, "classes", main.Class.BinaryName(), len(main.Params), alone)
	for !enough(&t) {
		line, err := p.events.ReadString('\n')
		if err != nil {
			return t, p.exit(&t, alone)
		}
		switch event, rest, _ := strings.Cut(strings.TrimSpace(line), " "); event {
		case "out":
			if text, _ := base64.StdEncoding.DecodeString(rest); len(t.Output) < maxOutput {
				t.Output += string(text)
			}
		case "failed":
			if invariant, detail, _ := strings.Cut(rest, " "); t.Breaks == "" {
				t.Breaks, t.Detail = spec.InvariantName(invariant), detail
			}
		case "followed":
			t.followed, _ = strconv.Atoi(rest)
		case "end":
			t.Exit, _ = strconv.Atoi(rest)
			t.Ended = true
			return t, nil
		case "parted":
			t.parted = rest
			return t, nil
		case "hung", "unfinished":
			if t.Detail = cmp.Or(t.Detail, rest); event == "hung" {
				t.Breaks = cmp.Or(t.Breaks, spec.Progress)
			}
			return t, nil
		case "error":
			return t, fmt.Errorf("%s: %s", program.File, rest)
		}
	}
	return t, nil
}

func (p *process) exit(t *Trial, expected bool) error {
	err := p.cmd.Wait()
	if p.exited, t.Exit, t.Ended = true, p.cmd.ProcessState.ExitCode(), true; !expected || t.Exit < 0 {
		return fmt.Errorf("the JVM ended in the middle of a trial (%w)%s", cmp.Or(err, io.EOF), p.log.Excerpt())
	}
	return nil
}
