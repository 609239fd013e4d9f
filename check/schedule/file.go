package schedule

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/threadlife/internal/lex"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

const (
	format   = "threadlife-schedule"
	version  = "1"
	maxBytes = 16 << 20
)

// Write writes the schedule in the form that docs/formats.md defines.
func (s *Schedule) Write(w io.Writer) error {
	var b strings.Builder
	line := func(key, value string) {
		if value != "" {
			fmt.Fprintln(&b, key, strings.Join(strings.Fields(value), " "))
		}
	}
	line(format, version)
	line("scenario", s.Scenario.Name)
	line("vm", string(s.VM))
	for _, m := range s.Mutations {
		line("mutate", string(m))
	}
	line("breaks", string(s.Breaks))
	line("refutes", s.Refutes)
	line("witness", s.Witness)
	b.WriteString("\n")
	for text := range strings.Lines(s.Scenario.Source) {
		fmt.Fprintln(&b, strings.TrimRight("| "+text, " \n"))
	}
	b.WriteString("\n")
	for _, turn := range s.Steps {
		line("step", turn.String())
	}
	for _, turn := range s.Cycle {
		line("cycle", turn.String())
	}
	b.WriteString("end\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// reader is a schedule being read.
type reader struct {
	Schedule
	name         string
	source       strings.Builder
	begun, ended bool
}

// Read reads a schedule. Errors name the file and the line.
func Read(file string, r io.Reader) (*Schedule, error) {
	data, err := io.ReadAll(io.LimitReader(lex.AsText(r), maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: a schedule may have at most %d MiB", file, maxBytes>>20)
	}
	var s reader
	for i, line := range strings.Split(string(data), "\n") {
		if err := s.line(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	switch {
	case !s.ended:
		return nil, fmt.Errorf("%s: the file is cut short: a schedule's last line is \"end\"", file)
	case s.VM == "" || s.Breaks == "" && s.Refutes == "" && s.Witness == "":
		return nil, fmt.Errorf("%s: a schedule needs a vm line, and one of breaks, refutes and witness", file)
	}
	if s.Scenario, err = spec.ParseScenario(s.name+".threads", strings.NewReader(s.source.String())); err != nil {
		return nil, fmt.Errorf("%s: in its scenario: %w", file, err)
	}
	return &s.Schedule, nil
}

func (s *reader) line(line string) (err error) {
	key, value, _ := strings.Cut(line, " ")
	switch {
	case line == "" || line[0] == '#':
	case !s.begun && key != format:
		return fmt.Errorf("a schedule begins with %q; \"threadlife explore --save\" writes one", format+" "+version)
	case !s.begun && value != version:
		return fmt.Errorf("the schedule has version %.20q, and this threadlife reads version %s", value, version)
	case !s.begun:
		s.begun = true
	case s.ended:
		return errors.New(`nothing may follow "end"`)
	case key == "|":
		s.source.WriteString(value + "\n")
	default:
		return s.entry(key, strings.TrimSpace(value))
	}
	return nil
}

func (s *reader) entry(key, value string) (err error) {
	switch key {
	case "scenario":
		s.name = value
	case "vm":
		s.VM, err = spec.ParseVM(value)
	case "mutate":
		s.Mutations = append(s.Mutations, spec.Mutation(value))
	case "breaks":
		s.Breaks = spec.InvariantName(value)
	case "refutes":
		s.Refutes = value
	case "witness":
		s.Witness = value
	case "step":
		s.Steps, err = appendTurn(s.Steps, value)
	case "cycle":
		s.Cycle, err = appendTurn(s.Cycle, value)
	case "end":
		s.ended = true
	default:
		err = fmt.Errorf("%.40q begins no line of a schedule; docs/formats.md lists them", key)
	}
	return err
}

func appendTurn(turns []sm.Turn, text string) ([]sm.Turn, error) {
	words := append(strings.Fields(text), "")
	if len(words) < 3 || len(words) > 4 {
		return nil, errors.New("a step is a thread, a step's name, and perhaps a choice")
	}
	return append(turns, sm.Turn{Actor: words[0], Step: spec.StepName(words[1]), Choice: spec.Choice(words[2])}), nil
}
