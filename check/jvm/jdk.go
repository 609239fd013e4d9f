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
	"path/filepath"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/spec"
)

// JDK is an installed Java development kit. It is safe for concurrent use.
type JDK struct {
	kit jdk.Kit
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

// Open finds out which JDK is in a folder, which may also be a conda prefix. On first use it
// builds the harness, with the JDK's javac and the C compiler $CC or cc, into the user's cache.
func Open(ctx context.Context, javaHome string) (*JDK, error) {
	kit, err := jdk.Locate(javaHome)
	if err != nil {
		return nil, err
	}
	j := &JDK{kit: kit}
	if _, err := os.Stat(filepath.Join(j.kit.Home, "include", "jvmti.h")); err != nil {
		return nil, fmt.Errorf("%q has no include/jvmti.h; %s", javaHome, jdk.Install)
	}
	if err := j.kit.Identify(ctx); err != nil {
		return nil, err
	}
	if j.harness, err = j.buildHarness(ctx); err != nil {
		return nil, err
	}
	return j, nil
}

// String is the VM's name and version.
func (j *JDK) String() string { return j.kit.Build }

// VM is the model for the JDK's release. A release without a model of its own gets the one
// with the same changes to Thread.
func (j *JDK) VM() spec.VM { return j.kit.VM() }

// keepsBooks reports whether a ThreadGroup lists its own members.
func (j *JDK) keepsBooks() bool { return j.VM().Release() < 21 }

// Warnings says what the harness cannot do for a scenario on this JVM.
func (j *JDK) Warnings(s *spec.Scenario) (all []spec.Warning) {
	for _, t := range s.Threads {
		warn := func(cannot bool, format string) {
			if cannot && j.kit.JamVM {
				all = append(all, spec.Warning{Kind: "harness-limit", Line: t.Line, Text: fmt.Sprintf(format, t.Name)})
			}
		}
		warn(t.CreateFault, "JamVM ignores a thread's stack size, so the harness cannot make the start of %s fail. Only runs without that fault were tried.")
		warn(t.AttachFault, "JamVM takes no agent, so the harness cannot make the attach of %s fail. Only runs without that fault were tried.")
		warn(t.ViaJVMTI, "JamVM has no JVMTI, so the others look for %s on the VM's list of threads, and meet it in mid-attach only by chance.")
	}
	return all
}
