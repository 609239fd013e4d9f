package schedule

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/threadlife/internal/envelope"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Write writes the schedule in the form that docs/formats.md defines.
func (s *Schedule) Write(w io.Writer) error {
	var b strings.Builder
	line := func(key, value string) {
		if value != "" {
			fmt.Fprintln(&b, key, strings.Join(strings.Fields(value), " "))
		}
	}
	fmt.Fprintln(&b, envelope.FirstLine)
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
	envelope.Quote(&b, envelope.SourceMark, s.Scenario.Source)
	for _, turn := range s.Steps {
		line("step", turn.String())
	}
	for _, turn := range s.Cycle {
		line("cycle", turn.String())
	}
	if s.Protocol != nil {
		text, _ := s.Protocol.Text("") // only an operation's name can be wrong
		b.WriteString("\n")
		envelope.Quote(&b, envelope.ProtocolMark, text)
	}
	fmt.Fprintln(&b, envelope.LastLine)
	_, err := io.WriteString(w, b.String())
	return err
}

// reader is a schedule being read.
type reader struct {
	Schedule
	name    string
	vmLine  int
	others  []spec.VM
	symbols []spec.Value
}

// Read reads a schedule, and fits one from an earlier release to the model. Errors name the file and the line.
func Read(file string, r io.Reader) (*Schedule, error) {
	text, err := envelope.Read(file, r)
	if err != nil {
		return nil, err
	}
	var s reader
	quoted, err := envelope.Open(file, text, s.entry)
	_, unknown := spec.ParseVM(string(s.VM))
	switch {
	case s.VM != "" && unknown != nil && quoted.Protocol == "" && (err == nil || errors.Is(err, envelope.ErrCutShort)):
		return nil, fmt.Errorf("%s:%d: %w; the file lacks that protocol's text, or is cut short", file, s.vmLine, unknown)
	case err != nil:
		return nil, err
	case s.VM == "" || s.Breaks == "" && s.Refutes == "" && s.Witness == "":
		return nil, fmt.Errorf("%s: a schedule needs a vm line, and one of breaks, refutes and witness", file)
	}
	var words spec.Vocabulary
	if quoted.Protocol != "" {
		if s.Protocol, err = quoted.ParseProtocol(s.VM); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		words = sm.Vocabulary(s.Protocol)
	}
	words.VMs, words.Symbols = append(words.VMs, s.others...), append(words.Symbols, s.symbols...)
	if s.Scenario, err = words.ParseScenario(s.name+".threads", strings.NewReader(quoted.Source)); err != nil {
		return nil, fmt.Errorf("%s: in its scenario: %w", file, err)
	}
	s.migrate()
	return &s.Schedule, nil
}

func (s *reader) entry(line int, key, value string) (err error) {
	switch key {
	case "scenario":
		s.name = value
	case "vm":
		s.VM, s.vmLine = spec.VM(value), line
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
