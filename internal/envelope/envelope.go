// Package envelope is what the schedules of scenarios and of Java programs have in common: a first
// and a last line, a quoted source and protocol, and entries that begin with a key. docs/formats.md defines it.
package envelope

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

const (
	format  = "threadlife-schedule"
	version = "1"
	maxKiB  = 16 << 10
)

// The lines at both ends, and the marks before the two kinds of quoted text.
const (
	FirstLine    = format + " " + version
	LastLine     = "end"
	SourceMark   = "|"
	ProtocolMark = ">"
)

// Quote writes a text with a mark before each line.
func Quote(b *strings.Builder, mark, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(b, strings.TrimRight(mark+" "+line, " \n"))
	}
	b.WriteString("\n")
}

// Read reads the text of a schedule.
func Read(file string, r io.Reader) (string, error) { return lex.Read(file, r, "schedule", maxKiB) }

// Contents is the quoted texts.
type Contents struct{ Source, Protocol string }

// ErrCutShort is the cause of the error for a file without its last line. The contents so far come with it.
var ErrCutShort = errors.New(`the file is cut short: a schedule's last line is "end"`)

// Open hands each entry to a function, with the number of its line. Errors name the file and the line.
func Open(file, text string, entry func(line int, key, value string) error) (Contents, error) {
	var source, protocol strings.Builder
	begun, ended := false, false
	for i, line := range strings.Split(text, "\n") {
		var err error
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case key == "" || key[0] == '#':
		case !begun && key != format:
			err = fmt.Errorf("a schedule begins with %q; \"threadlife explore --save\" writes one", FirstLine)
		case !begun && value != version:
			err = fmt.Errorf("the schedule has version %.20q, and this threadlife reads version %s", value, version)
		case !begun:
			begun = true
		case ended:
			err = errors.New(`nothing may follow "end"`)
		case key == LastLine:
			ended = true
		case key == SourceMark:
			source.WriteString(value + "\n")
		case key == ProtocolMark:
			protocol.WriteString(value + "\n")
		default:
			err = entry(i+1, key, strings.TrimSpace(value))
		}
		if err != nil {
			return Contents{}, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	contents := Contents{source.String(), protocol.String()}
	if !ended {
		return contents, fmt.Errorf("%s: %w", file, ErrCutShort)
	}
	return contents, nil
}

// ParseProtocol reads the quoted protocol, which must have the name that the vm line gives.
func (c Contents) ParseProtocol(name spec.VM) (*sm.Protocol, error) {
	p, err := sm.Parse(string(name)+".protocol", strings.NewReader(c.Protocol), func(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) })
	if err == nil && p.Name() != name {
		err = fmt.Errorf("it is named %s, and the vm line says %s", p.Name(), name)
	}
	if err != nil {
		return nil, fmt.Errorf("in its protocol: %w", err)
	}
	return p, nil
}
