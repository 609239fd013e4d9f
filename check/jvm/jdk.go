// Package jvm runs scenarios on real JVMs.
//
// [JDK.Trials] turns a scenario into Java and runs it freely, again and again, for package trial
// to judge. [JDK.Replay] forces one of the model's schedules. [Export] writes the same Java as a
// program of its own. docs/runtimes.md says how each works, and what real JVMs have shown.
package jvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/spec"
)

// JDK is an installed Java development kit. It is safe for concurrent use.
type JDK struct {
	home    string
	release int
	// build is the VM's name and version.
	build string
	jamVM bool
	// harness is the folder with the harness's classes, library and agent.
	harness string
}

// Options tunes a run. The zero value is the default.
type Options struct {
	// VM is the model that the histories are to be held to; by default, the JDK's own.
	VM spec.VM
	// Unsafe allows runs in which the JVM may touch freed memory, and crash.
	Unsafe bool
	// Model, if set, is the one that the trials will be held to. It spares a search.
	Model *trial.Model
}

// ErrUnsafe is the cause of the error for a run that needs [Options.Unsafe].
var ErrUnsafe = errors.New("it could crash the JVM, and runs only on request")

// ErrCrashed is the cause of the error for a JVM that ended in a way that the scenario does not ask for.
var ErrCrashed = errors.New("the JVM crashed or failed")

// ErrUnsupported is the cause of the error for a scenario that the JDK is too old for.
var ErrUnsupported = errors.New("virtual threads need JDK 21 or later")

const install = "install a JDK, 8 or later (such as Debian's default-jdk-headless or conda-forge's openjdk), and name its folder"

// Open finds out which JDK is in a folder, which may also be a conda prefix. On first use it
// builds the harness, with the JDK's javac and the C compiler $CC or cc, into the user's cache.
func Open(ctx context.Context, javaHome string) (*JDK, error) {
	javac, err := filepath.EvalSymlinks(filepath.Join(javaHome, "bin", "javac"))
	if err == nil {
		javac, err = filepath.Abs(javac)
	}
	if err != nil {
		return nil, fmt.Errorf("%q has no bin/javac; %s", javaHome, install)
	}
	j := &JDK{home: filepath.Dir(filepath.Dir(javac))}
	if _, err := os.Stat(filepath.Join(j.home, "include", "jvmti.h")); err != nil {
		return nil, fmt.Errorf("%q has no include/jvmti.h; %s", javaHome, install)
	}
	if err := j.identify(ctx); err != nil {
		return nil, err
	}
	if j.harness, err = j.buildHarness(ctx); err != nil {
		return nil, err
	}
	return j, nil
}

func (j *JDK) identify(ctx context.Context) error {
	settings, err := output(j.command(ctx, "java", "-XX:-UsePerfData", "-XshowSettings:properties", "-version"))
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	property := func(pattern string) string {
		if found := regexp.MustCompile(`(?m)^\s*` + pattern).FindStringSubmatch(settings); found != nil {
			return found[1]
		}
		return ""
	}
	j.release, _ = strconv.Atoi(property(`java\.specification\.version = (?:1\.)?(\d+)`))
	j.jamVM = strings.HasPrefix(property(`java\.vm\.name = (.*)`), "JamVM")
	j.build = property(`java\.vm\.name = (.*)`) + " " + property(`java\.runtime\.version = (.*)`)
	if j.release < 8 {
		return fmt.Errorf("%s does not report Java 8 or later; %s", j.tool("java"), install)
	}
	return nil
}

func (j *JDK) tool(name string) string { return filepath.Join(j.home, "bin", name) }

// command runs one of the JDK's tools. Under the C locale, a JVM can open no path with a letter outside ASCII.
func (j *JDK) command(ctx context.Context, tool string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, j.tool(tool), args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	return cmd
}

// String is the VM's name and version.
func (j *JDK) String() string { return j.build }

// VM is the model for the JDK's release. A release without a model of its own gets the one
// with the same changes to Thread.
func (j *JDK) VM() spec.VM {
	switch {
	case j.jamVM: // Java 8 means OpenJDK's class library
		return spec.JamVMOpenJDK
	case j.release < 10: // Thread-SMR
		return spec.HotSpot8
	case j.release < 14: // the interrupt flag moves
		return spec.HotSpot11
	case j.release < 19: // groups lose their lists
		return spec.HotSpot17
	case j.release < 22:
		return spec.HotSpot21
	case j.release < 24: // the old controls go, one by one, before virtual threads leave their carriers in synchronized
		return spec.VM("hotspot" + strconv.Itoa(j.release))
	}
	return spec.HotSpot25
}

// keepsBooks reports whether a ThreadGroup lists its own members.
func (j *JDK) keepsBooks() bool { return j.VM().Release() < 21 }

// Warnings says what the harness cannot do for a scenario on this JVM.
func (j *JDK) Warnings(s *spec.Scenario) (all []spec.Warning) {
	for _, t := range s.Threads {
		warn := func(cannot bool, format string) {
			if cannot && j.jamVM {
				all = append(all, spec.Warning{Kind: "harness-limit", Line: t.Line, Text: fmt.Sprintf(format, t.Name)})
			}
		}
		warn(t.CreateFault, "JamVM ignores a thread's stack size, so the harness cannot make the start of %s fail. Only runs without that fault were tried.")
		warn(t.AttachFault, "JamVM takes no agent, so the harness cannot make the attach of %s fail. Only runs without that fault were tried.")
		warn(t.ViaJVMTI, "JamVM has no JVMTI, so the others look for %s on the VM's list of threads, and meet it in mid-attach only by chance.")
	}
	return all
}
