//go:build linux

package jvm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

// impostor is a launch whose java is a shell script.
func impostor(t *testing.T, script string) *launch {
	t.Helper()
	home := t.TempDir()
	write(t, filepath.Join(home, "bin", "java"), "#!/bin/sh\n"+script)
	return &launch{JDK: &JDK{kit: jdk.Kit{Home: home, Release: 8}, harness: home}, code: newGenerator(testkit.Scenario("actor a { }")), classes: home, patience: patience}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func TestABrokenJVMIsReportedAndEnded(t *testing.T) {
	defer func(old time.Duration) { silence = old }(silence)
	for _, c := range []struct {
		name, script, want string
		silence            time.Duration
	}{
		{"fails", "echo no such option; exit 1", "crashed or failed (exit status 1)\n  no such option", time.Minute},
		{"dies in mid-line", "printf outcome >&3; kill -KILL $$", "crashed or failed (signal: killed)", time.Minute},
		{"does nothing", "exit 0", "ended before any trial did", time.Minute},
		{"babbles", "echo hello >&3; exec sleep 100", `sent "hello"`, time.Minute},
		{"hangs", "exec sleep 100", "the whole JVM said nothing", 50 * time.Millisecond},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := impostor(t, c.script)
			silence = c.silence
			for r, err := range l.runs(t.Context()) {
				if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && !strings.Contains(r.Hang, c.want) {
					t.Errorf("got %+v, %v; want %q", r, err, c.want)
				}
				break
			}
			if left := children(); len(left) > 0 {
				t.Errorf("left %v behind", left)
			}
		})
	}
}

// children lists this process's own, the dead but unreaped among them.
func children() (pids []int) {
	for _, path := range testkit.Must(filepath.Glob("/proc/[0-9]*/status")) {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), "\nPPid:\t"+strconv.Itoa(os.Getpid())+"\n") {
			pids = append(pids, testkit.Must(strconv.Atoi(filepath.Base(filepath.Dir(path)))))
		}
	}
	return pids
}

func TestNothingIsLeftBehind(t *testing.T) {
	j, s := jdks(t)[0], scenarios.Must("interrupt-before-start")
	for _, how := range []string{"break", "cancel", "crash"} {
		t.Run(how, func(t *testing.T) {
			dir := t.TempDir()
			t.Chdir(dir)
			t.Setenv("TMPDIR", dir)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var failure error
			crash := sync.OnceFunc(func() { failure = syscall.Kill(children()[0], syscall.SIGBUS) })
			for _, err := range j.Trials(ctx, s, Options{}) {
				if failure = err; how == "break" {
					break
				} else if how == "cancel" {
					cancel()
				} else {
					crash()
				}
			}
			if (failure != nil) != (how == "crash") || failure != nil && !strings.Contains(failure.Error(), "SIGBUS") {
				t.Errorf("got %v", failure)
			}
			if files := testkit.Must(os.ReadDir(dir)); len(files)+len(children()) > 0 {
				t.Errorf("left the files %v and the processes %v", files, children())
			}
		})
	}
}

func TestOpenSaysWhatToInstall(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CC", filepath.Join(home, "no-cc"))
	for _, c := range []struct{ file, text, want string }{
		{"release", "", "has no bin/javac; install a JDK"},
		{"bin/javac", "", "has no include/jvmti.h; install a JDK"},
		{"include/jvmti.h", "", "bin/java"},
		{"bin/java", "#!/bin/sh\necho java.specification.version = 1.7", "does not report Java 8 or later; install a JDK"},
		{"bin/java", "#!/bin/sh\necho java.specification.version = 21", "install gcc or clang"},
	} {
		write(t, filepath.Join(home, c.file), c.text)
		if _, err := Open(t.Context(), home); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.file, err, c.want)
		}
	}
}

func TestAnAwkwardEnvironment(t *testing.T) {
	all := jdks(t)
	if !testkit.Full() {
		all = all[:1]
	}
	for _, name := range []string{"XDG_CACHE_HOME", "TMPDIR"} {
		dir := filepath.Join(t.TempDir(), "a=b:ç d")
		write(t, filepath.Join(dir, "made"), "")
		t.Setenv(name, dir)
	}
	t.Setenv("LC_ALL", "C")
	t.Setenv("JAVA_TOOL_OPTIONS", "-Xms1g")
	for _, j := range all {
		// An attached thread needs the agent and the native library.
		judged(t, testkit.Must(Open(t.Context(), j.kit.Home)), scenarios.Must("join-during-attach"), j.VM(), 3, spec.Pass)
	}
}

func TestEachJVMGetsItsModel(t *testing.T) {
	for _, c := range []struct {
		name, version string
		want          spec.VM
	}{
		{"OpenJDK", "1.8", spec.HotSpot8}, {"JamVM", "1.8", spec.JamVMOpenJDK}, {"OpenJDK", "13", spec.HotSpot11},
		{"OpenJDK", "21", spec.HotSpot21}, {"OpenJDK", "22", "hotspot22"}, {"OpenJDK", "23", "hotspot23"}, {"OpenJDK", "24", spec.HotSpot25},
	} {
		j := &JDK{kit: jdk.Kit{Home: t.TempDir()}}
		write(t, j.kit.Tool("java"), "#!/bin/sh\necho java.vm.name = "+c.name+"\necho java.specification.version = "+c.version)
		if err := j.kit.Identify(t.Context()); err != nil || j.VM() != c.want {
			t.Errorf("%s %s is held to %s: %v", c.name, c.version, j.VM(), err)
		}
		if limits := j.Warnings(scenarios.Must("start-fails")); (len(limits) > 0) != (c.name == "JamVM") {
			t.Errorf("%s %s has the limits %v", c.name, c.version, limits)
		}
	}
}
