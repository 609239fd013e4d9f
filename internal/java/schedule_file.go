package java

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"example.com/threadlife/internal/java/library"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

const firstLine = "threadlife-schedule 1"

var javaLine = regexp.MustCompile(`(?m)^\s*java `)

// IsSchedule reports whether a schedule's text is that of a Java program.
func IsSchedule(text string) bool { return javaLine.MatchString(text) }

// Write writes the schedule in the form that docs/formats.md defines.
func (s *Schedule) Write(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\njava %q\nvm %s\n", firstLine, s.Base(), s.Protocol.Name())
	for _, m := range s.Protocol.Mutations() {
		fmt.Fprintln(&b, "mutate", m)
	}
	if s.Options.Outputs {
		fmt.Fprintln(&b, "option outputs")
	}
	if s.Options.Unsliced {
		fmt.Fprintln(&b, "option no-reduce")
	}
	for _, variable := range s.Options.Ordered {
		fmt.Fprintln(&b, "racy", variable)
	}
	fmt.Fprintf(&b, "breaks %s\n\n", s.Invariant)
	quote(&b, "|", s.Source)
	for i, turns := range [][]search.Turn{s.Steps, s.Cycle} {
		for _, turn := range turns {
			fmt.Fprint(&b, []string{"step ", "cycle "}[i], turn.Thread)
			for _, choice := range turn.Choices {
				fmt.Fprint(&b, " ", choice)
			}
			fmt.Fprintln(&b)
		}
	}
	if !s.Protocol.Name().BuiltIn() {
		text, _ := s.Protocol.Unmutated().Text("") // only an operation's name can be wrong
		quote(&b, ">", text)
	}
	_, err := io.WriteString(w, b.String()+"end\n")
	return err
}

func quote(b *strings.Builder, mark, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(b, strings.TrimRight(mark+" "+line, " \n"))
	}
	b.WriteString("\n")
}

// scheduleReader is a schedule being read.
type scheduleReader struct {
	Schedule
	name             string
	vm               spec.VM
	mutations        []spec.Mutation
	source, protocol strings.Builder
	begun, ended     bool
}

// ParseSchedule reads a schedule's text. Errors name the file and the line.
func ParseSchedule(file, text string) (*Schedule, error) {
	var r scheduleReader
	for i, line := range strings.Split(text, "\n") {
		if err := r.line(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	if !r.ended {
		return nil, fmt.Errorf("%s: the file is cut short: a schedule's last line is \"end\"", file)
	} else if r.vm == "" || r.Invariant == "" {
		return nil, fmt.Errorf("%s: a schedule needs a vm line and a breaks line", file)
	}
	err := r.readProtocol()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if r.Program, err = Compile(r.name, r.source.String(), library.Files()); err != nil {
		return nil, fmt.Errorf("%s: in its program: %w", file, err)
	}
	// The run was found within some bounds, and needs none to be followed.
	const unbounded = 1 << 30
	r.Options.Objects, r.Options.Values, r.Options.Length = unbounded, unbounded, unbounded
	return &r.Schedule, nil
}

func (r *scheduleReader) readProtocol() (err error) {
	builtIn := func(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) }
	if r.protocol.Len() == 0 {
		r.Protocol, err = builtIn(r.vm)
	} else {
		r.Protocol, err = sm.Parse(string(r.vm)+".protocol", strings.NewReader(r.protocol.String()), builtIn)
	}
	if err == nil {
		r.Protocol, err = r.Protocol.Mutate(r.mutations...)
	}
	return err
}

func (r *scheduleReader) line(line string) error {
	key, value, _ := strings.Cut(line, " ")
	switch {
	case line == "" || line[0] == '#':
	case !r.begun && line != firstLine:
		return fmt.Errorf("this threadlife reads schedules that begin with %q, and not with %.40q", firstLine, line)
	case !r.begun:
		r.begun = true
	case r.ended:
		return errors.New(`nothing may follow "end"`)
	case key == "|":
		r.source.WriteString(value + "\n")
	case key == ">":
		r.protocol.WriteString(value + "\n")
	default:
		return r.entry(key, strings.TrimSpace(value))
	}
	return nil
}

func (r *scheduleReader) entry(key, value string) (err error) {
	switch {
	case key == "java":
		if r.name, err = strconv.Unquote(value); err != nil {
			return errors.New("the name of the Java file stands in double quotes")
		}
	case key == "vm":
		r.vm = spec.VM(value)
	case key == "mutate":
		r.mutations = append(r.mutations, spec.Mutation(value))
	case key == "option" && value == "outputs":
		r.Options.Outputs = true
	case key == "option" && value == "no-reduce":
		r.Options.Unsliced = true
	case key == "racy":
		r.Options.Ordered = append(r.Options.Ordered, value)
	case key == "breaks":
		r.Invariant = spec.InvariantName(value)
	case key == "step":
		r.Steps, err = appendTurn(r.Steps, value)
	case key == "cycle":
		r.Cycle, err = appendTurn(r.Cycle, value)
	case key == "end":
		r.ended = true
	default:
		err = fmt.Errorf("%.40q is no line of a Java program's schedule; docs/formats.md lists them", key+" "+value)
	}
	return err
}

func appendTurn(turns []search.Turn, text string) ([]search.Turn, error) {
	errTurn := errors.New("a step is the number of a thread, and then those of its choices")
	thread, choices, _ := strings.Cut(text, " ")
	number, err := strconv.Atoi(thread)
	if err != nil {
		return nil, errTurn
	}
	turn := search.Turn{Thread: number}
	for word := range strings.FieldsSeq(choices) {
		choice, err := strconv.ParseUint(word, 10, 8)
		if err != nil {
			return nil, errTurn
		}
		turn.Choices = append(turn.Choices, uint8(choice))
	}
	return append(turns, turn), nil
}
