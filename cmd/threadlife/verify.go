package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/report"
	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/web"
	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// maxListed bounds the findings of one history in a text report and on the page.
const maxListed = 10

type verifier struct {
	*app
	budgets
	contract, html string
	page           web.Judgements
}

type verdictJSON struct {
	History   string         `json:"history"`
	VM        spec.VM        `json:"vm"`
	Contract  string         `json:"contract"`
	Verdict   spec.Verdict   `json:"verdict"`
	Calls     int            `json:"calls"`
	Findings  []findingJSON  `json:"findings"`
	Undecided []string       `json:"undecided,omitempty"`
	Stopped   string         `json:"stopped,omitempty"`
	Warnings  []spec.Warning `json:"warnings"`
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
	a.strictFlag(c)
	v.budgetFlags(c)
	c.Flags().StringVar(&v.contract, "contract", string(contract.Phases), "`NAME`: phases, which real JVMs keep, or atomic, which they refute")
	c.Flags().StringVar(&v.html, "html", "", "write the findings to `FILE` as a page, with the calls around each")
	return c
}

func (v *verifier) run(ctx context.Context, files []string) error {
	name := contract.Name(v.contract)
	if name != contract.Phases && name != contract.Atomic {
		return fmt.Errorf("--contract takes phases or atomic, not %q", name)
	}
	limited, cancel, err := v.startClock(ctx)
	if err != nil {
		return err
	}
	defer cancel()
	v.inputs = files
	if err := v.checkOutputs(output{v.html, aPage}); err != nil {
		return err
	}
	// Nearly all that is allocated stays in use, so by default the heap would be twice what is needed.
	defer debug.SetGCPercent(debug.SetGCPercent(30))
	for _, file := range files {
		if err := v.judgeOne(limited, file); err != nil {
			return err
		}
	}
	if v.html == "" {
		return nil
	}
	// The page is small whatever was judged, so no budget holds it back or changes the exit code for it.
	return v.write(output{v.html, aPage}, func(w io.Writer) error { return web.Verify(w, &v.page) })
}

// judgeOne reads a history, judges it and prints the verdict.
func (v *verifier) judgeOne(ctx context.Context, file string) error {
	// A missing file is an error even when there is no time left to open it.
	if _, err := os.Stat(file); err != nil {
		return err
	}
	ctx, stop := budget.Memory(ctx, v.memory)
	defer stop()
	// Reading from a pipe can take for ever, and so it is not waited for either.
	h, err := budget.Await(ctx, func() (*spec.History, error) {
		return readFile(file, func(file string, r io.Reader) (*spec.History, error) {
			return spec.ReadHistory(file, stoppable{ctx, r})
		})
	})
	if err != nil && ctx.Err() == nil {
		return err
	}
	r, err := budget.AwaitStopping(ctx, func() (*linear.Result, error) {
		return linear.Check(ctx, h, linear.Options{Contract: contract.Name(v.contract)}), nil
	})
	if err != nil {
		r = &linear.Result{Verdict: spec.Incomplete}
	}
	spent := ""
	if ctx.Err() != nil && (err != nil || len(r.Undecided) > 0) {
		spent = budget.Spent(ctx)
	}
	v.judge(r.Verdict)
	h = cmp.Or(h, &spec.History{})
	j := v.spell(file, h, r, spent)
	if v.html != "" {
		v.page.Add(j, h)
	}
	warnings := v.heed(h.Warnings)
	if v.json {
		return printJSON(v.app, verdictJSON{file, h.VM, v.contract, r.Verdict, len(h.Records), findingsJSON(r), r.Undecided, spent, warnings})
	}
	v.print(j)
	return nil
}

// stoppable is a reader that fails once its context has ended.
type stoppable struct {
	ctx    context.Context
	reader io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.reader.Read(p)
}

func findingsJSON(r *linear.Result) []findingJSON {
	all := []findingJSON{}
	for _, f := range r.Findings {
		all = append(all, findingJSON{f.Thread, f.Record.Actor, f.Record.Op, f.Record.Result, f.Record.Line, f.Needs})
	}
	return all
}

// spell puts a result into the words of both the terminal and the page. spent is the budget that ran out, if any.
func (v *verifier) spell(file string, h *spec.History, r *linear.Result, spent string) web.Judgement {
	j := web.Judgement{
		Verdict:  r.Verdict,
		File:     file,
		Word:     map[spec.Verdict]string{spec.Pass: "legal", spec.Fail: "ILLEGAL", spec.Incomplete: "incomplete"}[r.Verdict],
		Detail:   fmt.Sprintf(" (%s, %s, contract %s)", english.Plural(len(h.Records), "call", ""), h.VM, v.contract),
		Warnings: h.Warnings,
		Findings: r.Findings[:min(len(r.Findings), maxListed)],
	}
	if h.VM == "" {
		j.Detail = fmt.Sprintf(": it ran out of %s before the file was read", spent)
		return j
	}
	if more := len(r.Findings) - maxListed; more > 0 {
		j.Notes = append(j.Notes, fmt.Sprintf("and %d more, which --json lists", more))
	}
	why := "they have too many calls at once that change them"
	if spent != "" {
		why = "the check ran out of " + spent
	}
	if n := len(r.Undecided); n > 0 {
		j.Notes = append(j.Notes, fmt.Sprintf("%d of %d threads and monitors are undecided, as %s: %s",
			n, r.Parts, why, strings.Join(r.Undecided[:min(n, maxListed)], ", ")))
	} else if spent != "" {
		j.Notes = append(j.Notes, fmt.Sprintf("Nothing is decided, as %s.", why))
	}
	return j
}

func (v *verifier) print(j web.Judgement) {
	fmt.Fprintf(v.out, "%s: %s%s\n", j.File, j.Word, j.Detail)
	report.Warnings(v.out, j.File, j.Warnings)
	for _, f := range j.Findings {
		fmt.Fprintln(v.out, f)
	}
	for _, note := range j.Notes {
		report.Paragraph(v.out, "", note)
	}
}
