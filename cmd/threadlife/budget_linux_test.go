package main

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// greedy writes inputs that each need far more than the budgets below.
func greedy(t *testing.T) {
	t.Helper()
	outcomes, calls, threads := "vms hotspot8, hotspot25; var f = false; actor w { f = true }\n", "", ""
	for i := range 20 {
		outcomes += fmt.Sprintf("actor a%d { r%[1]d = f }\n", i)
	}
	for i := range 31 {
		threads, calls = threads+fmt.Sprintf("thread t%d { }\n", i), calls+fmt.Sprintf("t%d.start(); t%[1]d.join(); ", i)
	}
	var history strings.Builder
	history.WriteString(aHeader)
	for i := range 400_000 {
		fmt.Fprintf(&history, `{"actor":"a","op":"isAlive","thread":"t","call":%d,"return":%[1]d,"result":false}`+"\n", i)
	}
	workspace(t, map[string]string{"outcomes.threads": outcomes, "wide.threads": threads + "actor a { " + calls + "}", "long.jsonl": history.String()})
}

// peak runs a command, and returns the most memory that it was seen to have held. The figure that
// the kernel gives at its end would count this process too, of which it began as a copy.
func peak(t *testing.T, line string) (code, bytes int) {
	t.Helper()
	cmd := process(t, line)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	highWater := regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
	for tick := time.Tick(time.Millisecond); ; <-tick {
		found := highWater.FindStringSubmatch(contents(t, fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))
		if found == nil { // it has ended
			_ = cmd.Wait() // its code is returned
			return cmd.ProcessState.ExitCode(), bytes << 10
		}
		bytes, _ = strconv.Atoi(found[1])
	}
}

func TestTheMemoryBudgetHolds(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs the short tests, takes memory of its own")
	}
	const budget = 80 << 20
	greedy(t)
	for _, line := range []string{"explore outcomes.threads --json", "explore wide.threads", "run outcomes.threads --vm hotspot8 --trials 1", "verify long.jsonl"} {
		// A run's one trial may be among the outcomes that the search did find.
		if code, bytes := peak(t, fmt.Sprint(line, " --max-memory ", budget)); code != 3 && code != 0 || bytes < budget/4 || bytes > budget*13/10 {
			t.Errorf("threadlife %s: exit %d, with %d MiB", line, code, bytes>>20)
		}
	}
}

func TestTimeRunsOutBeforeTheSearchToo(t *testing.T) {
	greedy(t)
	for line, want := range map[string]string{
		"explore wide.threads":        "ran out of time while compiling",
		"explore wide.threads --json": `"verdict":"incomplete","stopped":"time","states":0`,
		"run wide.threads":            "ran out of time",
		"verify long.jsonl":           "ran out of time before the file was read",
	} {
		cmd := process(t, line+" --timeout 20ms")
		if out, _ := cmd.Output(); cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), want) {
			t.Errorf("threadlife %s: exit %d\n%s", line, cmd.ProcessState.ExitCode(), out)
		}
	}
}

// The command then ends in good order, which is what removes a JVM's folder.
func TestAHangUpIsAnInterrupt(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the tests run under nohup")
	}
	workspace(t, map[string]string{"h.jsonl": aHeader})
	never, keep, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer keep.Close()
	cmd := process(t, "verify h.jsonl /dev/stdin")
	cmd.Stdin = never
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	lines.Scan() // the first verdict shows that it is under way
	if err := cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	for lines.Scan() {
		t.Log(lines.Text())
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("it ends with %s", cmd.ProcessState)
	}
}
