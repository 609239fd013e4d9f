// Package jdk finds a JDK, runs its tools, and keeps what they build.
package jdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/threadlife/spec"
)

// Install ends an error about a JDK that will not do.
const Install = "install a JDK, 8 or later (such as Debian's default-jdk-headless or conda-forge's openjdk), and name its folder"

// Kit is an installed JDK.
type Kit struct {
	Home    string
	Release int
	// Build is the VM's name and version.
	Build string
	JamVM bool
}

// Locate finds the JDK in a folder, which may also be a conda prefix. It runs nothing, and so knows only Home.
func Locate(folder string) (Kit, error) {
	javac, err := filepath.EvalSymlinks(filepath.Join(folder, "bin", "javac"))
	if err == nil {
		javac, err = filepath.Abs(javac)
	}
	if err != nil {
		return Kit{}, fmt.Errorf("%q has no bin/javac; %s", folder, Install)
	}
	return Kit{Home: filepath.Dir(filepath.Dir(javac))}, nil
}

// Identify asks the JVM for the rest.
func (k *Kit) Identify(ctx context.Context) error {
	settings, err := Output(k.Command(ctx, "java", "-XX:-UsePerfData", "-XshowSettings:properties", "-version"))
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	property := func(pattern string) string {
		if found := regexp.MustCompile(`(?m)^\s*` + pattern).FindStringSubmatch(settings); found != nil {
			return found[1]
		}
		return ""
	}
	k.Release, _ = strconv.Atoi(property(`java\.specification\.version = (?:1\.)?(\d+)`))
	k.JamVM = strings.HasPrefix(property(`java\.vm\.name = (.*)`), "JamVM")
	k.Build = property(`java\.vm\.name = (.*)`) + " " + property(`java\.runtime\.version = (.*)`)
	if k.Release < 8 {
		return fmt.Errorf("%s does not report Java 8 or later; %s", k.Tool("java"), Install)
	}
	return nil
}

// Tool is the path of one of the JDK's programs.
func (k *Kit) Tool(name string) string { return filepath.Join(k.Home, "bin", name) }

// Command runs one of the JDK's tools. Under the C locale, a JVM can open no path with a letter outside ASCII.
func (k *Kit) Command(ctx context.Context, tool string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, k.Tool(tool), args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	return cmd
}

// VM is the model for the JDK's release. A release without a model of its own gets the one
// with the same changes to Thread.
func (k *Kit) VM() spec.VM {
	switch {
	case k.JamVM: // Java 8 means OpenJDK's class library
		return spec.JamVMOpenJDK
	case k.Release < 10: // Thread-SMR
		return spec.HotSpot8
	case k.Release < 14: // the interrupt flag moves
		return spec.HotSpot11
	case k.Release < 19: // groups lose their lists
		return spec.HotSpot17
	case k.Release < 22:
		return spec.HotSpot21
	case k.Release < 24: // the old controls go, one by one, before virtual threads leave their carriers in synchronized
		return spec.VM("hotspot" + strconv.Itoa(k.Release))
	}
	return spec.HotSpot25
}

// Javac compiles some sources in a folder.
func (k *Kit) Javac(ctx context.Context, dir string, args ...string) error {
	cmd := k.Command(ctx, "javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-nowarn", "-proc:none", "-encoding", "UTF-8"}, args...)...)
	cmd.Dir = dir
	_, err := Output(cmd)
	return cmp.Or(ctx.Err(), err)
}

// Output runs a tool. If it fails, the error has what it printed.
func Output(cmd *exec.Cmd) (string, error) {
	cmd.WaitDelay = time.Second
	var log Log
	cmd.Stdout, cmd.Stderr = &log, &log
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w%s", cmd.Path, err, log.Excerpt())
	}
	return string(log), nil
}

// Log keeps the beginning of what a process prints.
type Log []byte

func (h *Log) Write(p []byte) (int, error) {
	const limit = 64 << 10
	*h = append(*h, p[:min(len(p), limit-len(*h))]...)
	return len(p), nil
}

// Excerpt is the first lines, for the end of an error.
func (h *Log) Excerpt() (text string) {
	lines := strings.FieldsFunc(string(*h), func(r rune) bool { return r == '\n' })
	for _, line := range lines[:min(len(lines), 12)] {
		text += fmt.Sprintf("\n  %.200s", line)
	}
	return text
}
