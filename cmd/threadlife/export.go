package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/scenarios"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

var exporters = map[string]func(*sm.Machine) (string, error){
	"promela": (*sm.Machine).Promela,
	"dot":     (*sm.Machine).Dot,
	"mermaid": (*sm.Machine).Mermaid,
	"java":    java,
}

func java(m *sm.Machine) (string, error) {
	if len(m.Protocol().Mutations()) > 0 {
		return "", errors.New("a real JVM cannot be mutated, so --to java takes no --mutate")
	}
	var text strings.Builder
	err := jvm.Export(&text, m.Scenario(), m.Protocol().Name())
	return text.String(), err
}

func exportCommand(a *app) *cobra.Command {
	var t target
	var to string
	c := &cobra.Command{
		Use:   "export SCENARIO --to promela|dot|mermaid|java",
		Short: "Print a scenario as a SPIN model, as state diagrams or as a Java program",
		Example: `  threadlife export double-start --vm hotspot8 --to promela > model.pml
  threadlife export attach-restart --vm hotspot21 --to mermaid
  threadlife export alive-but-new --vm hotspot17 --to java > Repro.java`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := scenarios.Load(args[0])
			switch {
			case err != nil:
				return err
			case exporters[to] == nil:
				return fmt.Errorf("--to takes promela, dot, mermaid or java, not %q", to)
			case len(t.vms) > 1:
				return errors.New("export takes one VM")
			}
			m, err := vms.Compile(s, t.vms.or(s.VMs...)[0], t.mutations...)
			if err != nil {
				return err
			}
			text, err := exporters[to](m)
			if err == nil {
				_, err = io.WriteString(a.out, text)
			}
			return err
		},
	}
	t.flags(c, "the first that the scenario names")
	c.Flags().StringVar(&to, "to", "", "the `FORMAT`: promela, dot, mermaid or java")
	return c
}
