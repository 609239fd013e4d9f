package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/jvm"
	sm "example.com/threadlife/statemachine"
)

var exporters = map[string]func(*sm.Machine) (string, error){
	"promela": (*sm.Machine).Promela,
	"tla":     tla,
	"dot":     (*sm.Machine).Dot,
	"mermaid": (*sm.Machine).Mermaid,
	"java":    exportJava,
}

// tla is one file with the module and its configuration, as TLC can read it.
func tla(m *sm.Machine) (string, error) {
	name, module, config, err := m.TLA()
	const layout = "\\* Save this as %s.tla, and check it with: tlc -config %[1]s.tla %[1]s.tla\n%s---- CONFIG %[1]s ----\n%[3]s====\n"
	return fmt.Sprintf(layout, name, module, config), err
}

// saveTLA writes the module and its configuration as two files.
func (a *app) saveTLA(m *sm.Machine, folder string) error {
	name, module, config, err := m.TLA()
	if err == nil {
		err = makeFolder(folder)
	}
	if err != nil {
		return err
	}
	path := filepath.Join(folder, name)
	files := []output{{path + ".tla", aModule}, {path + ".cfg", aConfiguration}}
	if err := a.checkOutputs(files...); err != nil {
		return err
	}
	for i, text := range []string{module, config} {
		if err := a.write(files[i], contentOf(text)); err != nil {
			return err
		}
	}
	a.tell("To check it: tlc " + shellescape.Quote(files[0].path))
	return nil
}

func exportJava(m *sm.Machine) (string, error) {
	if !m.Protocol().Name().BuiltIn() {
		return "", fmt.Errorf("%s, so --to java takes a built-in VM", noRuntime(m.Protocol().Name()))
	}
	if len(m.Protocol().Mutations()) > 0 {
		return "", errors.New("a real JVM cannot be mutated, so --to java takes no --mutate")
	}
	var text strings.Builder
	err := jvm.Export(&text, m.Scenario(), m.Protocol().Name())
	return text.String(), err
}

func exportCommand(a *app) *cobra.Command {
	var t target
	var to, save string
	c := &cobra.Command{
		Use:   "export SCENARIO --to promela|tla|dot|mermaid|java",
		Short: "Print a scenario as a model for SPIN or TLC, as state diagrams or as a Java program",
		Example: `  threadlife export double-start --vm hotspot8 --to promela > model.pml
  threadlife export double-start --vm hotspot8 --to tla --save model
  threadlife export attach-restart --vm hotspot21 --to mermaid
  threadlife export alive-but-new --vm hotspot17 --to java > Repro.java`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.loadProtocols(t.vms); err != nil {
				return err
			}
			s, err := a.load(args[0])
			switch {
			case err != nil:
				return err
			case exporters[to] == nil:
				return fmt.Errorf("--to takes promela, tla, dot, mermaid or java, not %q", to)
			case save != "" && to != "tla":
				return errors.New("--save is for --to tla, which has two files; the other formats are printed")
			case len(t.vms) > 1:
				return errors.New("export takes one VM")
			}
			m, err := a.machine(s, t.vms.or(s.VMs...)[0], t.mutations)
			if err != nil {
				return err
			}
			if save != "" {
				return a.saveTLA(m, save)
			}
			text, err := exporters[to](m)
			if err == nil {
				_, err = io.WriteString(a.out, text)
			}
			return err
		},
	}
	t.flags(c, "the first that the scenario names")
	c.Flags().StringVar(&to, "to", "", "the `FORMAT`: promela, tla, dot, mermaid or java")
	c.Flags().StringVar(&save, "save", "", "write the TLA+ module and its configuration as two files in `DIR`")
	return c
}
