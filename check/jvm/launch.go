package jvm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// launch is all that it takes to have a JVM run a scenario.
type launch struct {
	*JDK
	code *generator
	vm   spec.VM
	// class is the name of the scenario's class, source its text, and classes the folder that has it compiled.
	class, source, classes string
	// gates are those that the agent is to put into the class library. With none there is no agent.
	gates []string
	// patience is how many milliseconds every thread must have been blocked for a hang.
	patience int
	// model has hangs that are believed after a much shorter time. It is nil in a replay.
	model *trial.Model
	plan  string
	// idle is nil unless JVMs are kept for other scenarios.
	idle idle
}

// runs uses one JVM after another, and yields their trials. It ends after an error.
func (l *launch) runs(ctx context.Context) iter.Seq2[*run, error] {
	return func(yield func(*run, error) bool) {
		for more := true; more && ctx.Err() == nil; {
			err := l.once(ctx, func(r *run) bool {
				more = yield(r, nil)
				return more
			})
			if err != nil && more && ctx.Err() == nil {
				yield(nil, fmt.Errorf("%s on %s: %w", l.code.Name, l.kit.Build, err))
				return
			}
		}
	}
}

// once uses one JVM, until it ends or take has had enough.
func (l *launch) once(ctx context.Context, take func(*run) bool) (err error) {
	key := strings.Join(l.arguments(), " ")
	p := l.idle[key]
	if delete(l.idle, key); p == nil {
		if p, err = l.start(ctx); err != nil {
			return err
		}
	}
	defer func() { // even if take panics
		if l.idle[key] != p {
			p.close()
		}
	}()
	round := l.round()
	p.tell(fmt.Sprint(l.class, " ", round, " ", l.patience/round))

	last, told, err := l.read(p, take)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		last.History, last.Hang = nil, fmt.Sprintf("the whole JVM said nothing for %v, and was ended", silence)
		p.kill()
		take(last)
		return nil
	case err != nil:
		return err
	case last == nil:
		if l.idle != nil && p.rest() {
			l.idle[key] = p
		}
		return nil
	}
	switch status, err := p.status(); {
	case status == 0 && told:
	case !told && len(last.calls) > 0 && l.code.mayExitWith(status):
		last.exited(status)
		take(last)
	case status == 0:
		return fmt.Errorf("the JVM ended before any trial did%s", p.log.Excerpt())
	default:
		// Ctrl-C reaches the JVM too, and may end it before it ends ctx.
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
		return fmt.Errorf("%w (%w)%s", ErrCrashed, err, p.log.Excerpt())
	}
	return nil
}

// mayExitWith reports whether the scenario has a call that ends the VM with that status.
func (g *generator) mayExitWith(status int) (may bool) {
	g.Walk(func(st *spec.Statement) { may = may || endsWith(st.Call.Op, st.Call.Arg, status) })
	return may
}

func endsWith(op spec.Op, arg spec.Value, status int) bool {
	own, _ := arg.Int()
	return op.EndsVM() && own == status
}

// read hands over whole trials. At the end of the events it returns the trial that was begun, and
// whether there was any before it. It returns no trial if take has had enough.
func (l *launch) read(p *process, take func(*run) bool) (begun *run, told bool, err error) {
	for begun = l.newRun(); ; {
		line, err := p.lines.ReadString('\n')
		if errors.Is(err, io.EOF) { // a line that was cut short is dropped
			return begun, told, nil
		} else if err != nil {
			return begun, told, err
		}
		if places, asks := strings.CutPrefix(line, "ask"); asks {
			p.tell(strconv.FormatBool(l.model.Hangs(l.code.places(strings.Fields(places)))))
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

// round is the time after which the harness asks whether the model has the hang that it sees.
func (l *launch) round() int {
	switch {
	case l.model == nil || !l.model.MayHang():
		return l.patience
	case l.code.exits:
		return exitsPatience
	}
	return shortPatience
}

func (l *launch) arguments() []string {
	// On the boot class path, classes load without a lock of Java's, and the class library can call them.
	args := []string{
		"-Xbootclasspath/a:harness" + string(os.PathListSeparator) + "classes", "-cp", ".",
		"-XX:MaxRAM=2g", // a heap of 512 MiB, unless JAVA_TOOL_OPTIONS asks for more
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UsePerfData", "-XX:-CreateCoredumpOnCrash",
	}
	args = slices.Concat(args, schedulerOptions(l.code.Scenario))
	if l.kit.Release > 8 {
		args = append(args, "--add-opens=java.base/java.lang=ALL-UNNAMED", "-Xlog:disable")
	}
	if l.kit.Release > 21 {
		args = append(args, "--enable-native-access=ALL-UNNAMED")
	}
	if len(l.gates) > 0 {
		args = append(args, "-javaagent:"+filepath.Join("harness", agent)+"="+strings.Join(l.gates, ","))
	}
	if l.plan != "" || l.code.exits || l.idle != nil {
		// Such a JVM runs no code for long, and a thread that lies in wait must be quick from the first attempts.
		args = append(args, "-XX:TieredStopAtLevel=1")
	}
	if l.plan != "" {
		args = append(args, "-XX:Tier3InvocationThreshold=20", "-XX:Tier0InvokeNotifyFreqLog=4")
	}
	return append(args, "Runner", filepath.Join("harness", library), "plan")
}

// schedulerOptions gives the scenario its carriers, or else one for every thread. Without the second
// option, 21 would add a carrier for each virtual thread that is in Object.wait.
func schedulerOptions(s *spec.Scenario) []string {
	const prefix = "-Djdk.virtualThreadScheduler."
	if s.Carriers > 0 {
		return []string{prefix + "parallelism=" + strconv.Itoa(s.Carriers), prefix + "maxPoolSize=" + strconv.Itoa(s.Carriers)}
	}
	return []string{prefix + "parallelism=" + strconv.Itoa(max(4, len(s.Threads)))} // the same for most, so that they can share a JVM
}
