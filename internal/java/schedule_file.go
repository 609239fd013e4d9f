package java

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"example.com/threadlife/internal/envelope"
	"example.com/threadlife/internal/java/library"
	"example.com/threadlife/internal/java/search"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

var javaLine = regexp.MustCompile(`(?m)^\s*java `)

// IsSchedule reports whether a schedule's text is that of a Java program.
func IsSchedule(text string) bool { return javaLine.MatchString(text) }

// Write writes the schedule in the form that docs/formats.md defines.
func (s *Schedule) Write(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\njava %q\nvm %s\n", envelope.FirstLine, s.Base(), s.Protocol.Name())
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
	envelope.Quote(&b, envelope.SourceMark, s.Source)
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
		envelope.Quote(&b, envelope.ProtocolMark, text)
	}
	_, err := io.WriteString(w, b.String()+envelope.LastLine+"\n")
	return err
}

// scheduleReader is a schedule being read.
type scheduleReader struct {
	Schedule
	name      string
	vm        spec.VM
	mutations []spec.Mutation
}

// ParseSchedule reads a schedule's text. Errors name the file and the line.
func ParseSchedule(file, text string) (*Schedule, error) {
	var r scheduleReader
	quoted, err := envelope.Open(file, text, r.entry)
	switch {
	case err != nil:
		return nil, err
	case r.vm == "" || r.Invariant == "":
		err = errors.New("a schedule needs a vm line and a breaks line")
	case quoted.Protocol == "":
		r.Protocol, err = vms.Protocol(r.vm)
	default:
		r.Protocol, err = quoted.ParseProtocol(r.vm)
	}
	if err == nil {
		r.Protocol, err = r.Protocol.Mutate(r.mutations...)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if r.Program, err = Compile(r.name, quoted.Source, library.Files()); err != nil {
		return nil, fmt.Errorf("%s: in its program: %w", file, err)
	}
	r.Options.Bounds = unbounded
	return &r.Schedule, nil
}

func (r *scheduleReader) entry(_ int, key, value string) (err error) {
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
