package jvm

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"example.com/threadlife/internal/jdk"
)

// process is one running JVM, in a folder of its own. Runner.java is the other side of its two pipes.
type process struct {
	cmd  *exec.Cmd
	kill context.CancelFunc
	dir  string
	log  jdk.Log

	commands io.Writer
	events   *os.File
	lines    *bufio.Reader
	// patience is how long one read may take.
	patience time.Duration
}

// idle has the JVMs that wait for another scenario, by their arguments.
type idle map[string]*process

// silence is how long a JVM may say nothing. The harness reports a hang of the scenario well before.
var silence = time.Minute

func (l *launch) start(ctx context.Context) (_ *process, err error) {
	p := &process{patience: silence}
	if p.dir, err = os.MkdirTemp("", "threadlife-jvm-"); err != nil {
		return nil, err
	}
	ctx, p.kill = context.WithCancel(ctx)
	p.cmd = l.kit.Command(ctx, "java", l.arguments()...)
	var sink *os.File
	if p.events, sink, err = os.Pipe(); err == nil {
		defer sink.Close()
		context.AfterFunc(ctx, func() { p.events.Close() })
		p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.ExtraFiles, p.cmd.WaitDelay = p.dir, &p.log, &p.log, []*os.File{sink}, time.Second
		p.commands, err = p.cmd.StdinPipe()
	}
	// The JVM splits its options at = and :, which the cache's path may have, so it is given links.
	err = errors.Join(err, os.Symlink(l.harness, filepath.Join(p.dir, "harness")), os.Symlink(l.classes, filepath.Join(p.dir, "classes")),
		os.WriteFile(filepath.Join(p.dir, "plan"), []byte(l.plan), 0o600))
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		p.close()
		return nil, err
	}
	p.lines = bufio.NewReaderSize(p, 64<<10)
	return p, nil
}

// Read gives each read its own time, so that a slow consumer is not taken for a silent JVM.
func (p *process) Read(data []byte) (int, error) {
	if err := p.events.SetReadDeadline(time.Now().Add(p.patience)); err != nil {
		return 0, err
	}
	return p.events.Read(data)
}

// tell sends a line. If the JVM has ended meanwhile, the end of the events says so.
func (p *process) tell(line string) { _, _ = io.WriteString(p.commands, line+"\n") }

// rest stops the trials, and reports whether the JVM is soon ready for others.
func (p *process) rest() bool {
	p.tell("stop")
	p.patience = 100 * time.Millisecond
	defer func() { p.patience = silence }()
	for {
		if line, err := p.lines.ReadString('\n'); err != nil || line == "resting\n" {
			return err == nil
		}
	}
}

// status waits for a JVM that has closed its end of the events. It is -1 after a crash.
func (p *process) status() (int, error) {
	defer time.AfterFunc(silence, p.kill).Stop()
	err := p.cmd.Wait()
	if reports, _ := filepath.Glob(filepath.Join(p.dir, "hs_err_*")); reports != nil {
		return -1, err
	}
	return p.cmd.ProcessState.ExitCode(), err
}

func (p *process) close() {
	p.kill()
	_ = p.cmd.Wait()        // it only reaps the JVM
	_ = os.RemoveAll(p.dir) // it is temporary
}
