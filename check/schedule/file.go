package schedule

import (
	"errors"
	"fmt"
	"io"
	"slices"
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
	// The scenario may make claims for protocols that were searched beside this one.
	var own spec.Vocabulary
	if s.Protocol != nil {
		own = sm.Vocabulary(s.Protocol)
	}
	for _, vm := range s.Scenario.Vocabulary.VMs {
		if vm != s.VM {
			line("other-vm", string(vm))
		}
	}
	for _, v := range s.Scenario.Vocabulary.Symbols {
		if !v.Known() && !slices.Contains(own.Symbols, v) && strings.Contains(s.Scenario.Source, string(v)) {
			line("symbol", string(v))
		}
	}
	line("breaks", string(s.Breaks))
	line("refutes", s.Refutes)
	line("witness", s.Witness)
	b.WriteString("\n")
	quote(&b, "| ", s.Scenario.Source)
	for _, turn := range s.Steps {
		line("step", turn.String())
	}
	for _, turn := range s.Cycle {
		line("cycle", turn.String())
	}
	if s.Protocol != nil {
		text, _ := s.Protocol.Text("") // only an operation's name can be wrong
		b.WriteString("\n")
		quote(&b, "> ", text)
	}
	b.WriteString("end\n")
	_, err := io.WriteString(w, b.String())
	return err
}

func quote(b *strings.Builder, mark, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(b, strings.TrimRight(mark+line, " \n"))
	}
	b.WriteString("\n")
}

// reader is a schedule being read.
type reader struct {
	Schedule
	name             string
	source, protocol strings.Builder
	// unknownVM is an error unless the file has that protocol's text.
	unknownVM    error
	begun, ended bool
	others       []spec.VM
	symbols      []spec.Value
}

// Read reads a schedule, and fits one from an earlier release to the model. Errors name the file and the line.
func Read(file string, r io.Reader) (*Schedule, error) {
	text, err := lex.Read(file, r, "schedule", maxKiB)
	if err != nil {
		return nil, err
	}
	var s reader
	for i, line := range strings.Split(text, "\n") {
		if err := s.line(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		if s.VM == "" || s.unknownVM != nil {
			continue
		}
		if _, err := spec.ParseVM(string(s.VM)); err != nil {
			s.unknownVM = fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	switch {
	case s.unknownVM != nil && s.protocol.Len() == 0:
		return nil, fmt.Errorf("%w; the file lacks that protocol's text, or is cut short", s.unknownVM)
	case !s.ended:
		return nil, fmt.Errorf("%s: the file is cut short: a schedule's last line is \"end\"", file)
	case s.VM == "" || s.Breaks == "" && s.Refutes == "" && s.Witness == "":
		return nil, fmt.Errorf("%s: a schedule needs a vm line, and one of breaks, refutes and witness", file)
	}
	var words spec.Vocabulary
	if s.protocol.Len() > 0 {
		if err := s.readProtocol(); err != nil {
			return nil, fmt.Errorf("%s: in its protocol: %w", file, err)
		}
		words = sm.Vocabulary(s.Protocol)
	}
	words.VMs, words.Symbols = append(words.VMs, s.others...), append(words.Symbols, s.symbols...)
	if s.Scenario, err = words.ParseScenario(s.name+".threads", strings.NewReader(s.source.String())); err != nil {
		return nil, fmt.Errorf("%s: in its scenario: %w", file, err)
	}
	s.migrate()
	return &s.Schedule, nil
}

func (s *reader) readProtocol() (err error) {
	builtIn := func(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) }
	s.Protocol, err = sm.Parse(string(s.VM)+".protocol", strings.NewReader(s.protocol.String()), builtIn)
	if err == nil && s.Protocol.Name() != s.VM {
		return fmt.Errorf("it is named %s, and the vm line says %s", s.Protocol.Name(), s.VM)
	}
	return err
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
	case key == ">":
		s.protocol.WriteString(value + "\n")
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
		s.VM = spec.VM(value)
	case "other-vm":
		s.others = append(s.others, spec.VM(value))
	case "symbol":
		s.symbols = append(s.symbols, spec.Value(value))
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
