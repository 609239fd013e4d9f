package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/wholefile"
	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// maxListed bounds the findings of one history in a text report.
const maxListed = 10

type verifier struct {
	*app
	contract, html string
}

type verdictJSON struct {
	History   string        `json:"history"`
	VM        spec.VM       `json:"vm"`
	Contract  string        `json:"contract"`
	Verdict   spec.Verdict  `json:"verdict"`
	Calls     int           `json:"calls"`
	Findings  []findingJSON `json:"findings"`
	Undecided []string      `json:"undecided,omitempty"`
}

type findingJSON struct {
	Thread string     `json:"thread"`
	Actor  string     `json:"actor"`
	Op     spec.Op    `json:"op"`
	Result spec.Value `json:"result,omitempty"`
	Line   int        `json:"line"`
	Needs  string     `json:"needs"`
}

func verifyCommand(a *app) *cobra.Command {
	v := &verifier{app: a}
	c := &cobra.Command{
		Use:   "verify HISTORY...",
		Short: "Judge recorded calls against the contract",
		Example: `  threadlife verify testdata/histories/legal/jdk8-attach.jsonl
  threadlife verify calls.jsonl --contract atomic --html calls.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return v.run(c.Context(), args) },
	}
	a.jsonFlag(c)
	c.Flags().StringVar(&v.contract, "contract", string(contract.Phases), "`NAME`: phases, which real JVMs keep, or atomic, which they refute")
	c.Flags().StringVar(&v.html, "html", "", "write porcupine's picture to `FILE`")
	return c
}

func (v *verifier) run(ctx context.Context, files []string) error {
	name := contract.Name(v.contract)
	if name != contract.Phases && name != contract.Atomic {
		return fmt.Errorf("--contract takes phases or atomic, not %q", name)
	}
	var results []*linear.Result
	for _, file := range files {
		h, err := readFile(file, spec.ReadHistory)
		if err != nil {
			return err
		}
		r := linear.Check(ctx, h, linear.Options{Contract: name})
		v.judge(r.Verdict)
		if err := v.print(file, h, r); err != nil {
			return err
		}
		if v.html != "" {
			results = append(results, r)
		}
	}
	if v.html == "" {
		return nil
	}
	return wholefile.Write(v.html, func(w io.Writer) error { return linear.Picture(ctx, w, results...) })
}

func (v *verifier) print(file string, h *spec.History, r *linear.Result) error {
	if v.json {
		j := verdictJSON{file, h.VM, v.contract, r.Verdict, len(h.Records), []findingJSON{}, r.Undecided}
		for _, f := range r.Findings {
			j.Findings = append(j.Findings, findingJSON{f.Thread, f.Record.Actor, f.Record.Op, f.Record.Result, f.Record.Line, f.Needs})
		}
		return printJSON(v.app, j)
	}
	word := map[spec.Verdict]string{spec.Pass: "legal", spec.Fail: "ILLEGAL", spec.Incomplete: "incomplete"}[r.Verdict]
	fmt.Fprintf(v.out, "%s: %s (%s calls, %s, contract %s)\n", file, word, humanize.Comma(int64(len(h.Records))), h.VM, v.contract)
	for _, f := range r.Findings[:min(len(r.Findings), maxListed)] {
		fmt.Fprintln(v.out, f)
	}
	if more := len(r.Findings) - maxListed; more > 0 {
		fmt.Fprintf(v.out, "and %d more, which --json lists\n", more)
	}
	if n := len(r.Undecided); n > 0 {
		report.Paragraph(v.out, "", fmt.Sprintf("%d of %d threads and monitors are undecided, as the check was interrupted or they have too many "+
			"calls, or too many at once: %s", n, r.Parts, strings.Join(r.Undecided[:min(n, maxListed)], ", ")))
	}
	return nil
}
