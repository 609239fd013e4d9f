package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize/english"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/show"
	"example.com/threadlife/internal/web"
	"example.com/threadlife/spec"
)

// refused is the verdict, in a list of files, on one that could not be checked.
const refused spec.Verdict = "refused"

type refusalJSON struct {
	File    string       `json:"file"`
	Verdict spec.Verdict `json:"verdict"`
	Error   string       `json:"error"`
}

// exploreJava tells one file in full. Several, or a folder, get a line each and a total.
func (e *explorer) exploreJava(ctx context.Context, files []string, listed bool) error {
	if err := e.java.read(); err != nil {
		return err
	}
	if err := e.checkOutputs(output{e.html, aPage}, output{e.save, aSchedule}); err != nil {
		return err
	}
	e.java.Search.MaxStates, e.java.Machine.Unsliced = e.options.MaxStates, e.options.NoReduce
	var all []*java.Result
	var unchecked []string
	counts := map[spec.Verdict]int{}
	for _, file := range files {
		results, err := e.searchFile(ctx, file)
		verdict := spec.Pass
		for _, r := range results {
			verdict = verdict.And(r.Verdict)
			e.heed(r.Warnings)
		}
		switch e.judge(verdict); {
		case err == nil:
			all, err = append(all, results...), e.printJava(results, listed)
		case listed:
			verdict, unchecked, err = refused, append(unchecked, file), e.printRefusal(file, err)
		}
		if counts[verdict]++; err != nil {
			return err
		}
	}
	if listed {
		e.tell(fmt.Sprintf("\n%s: %d pass, %d fail, %d incomplete, %d refused.",
			english.Plural(len(files), "file", ""), counts[spec.Pass], counts[spec.Fail], counts[spec.Incomplete], counts[refused]))
	}
	if err := e.writeJavaOutputs(ctx, all, unchecked); err != nil || counts[refused] == 0 {
		return err
	}
	return fmt.Errorf("%s could not be checked; explore one alone for all of its problems", english.Plural(counts[refused], "file", ""))
}

func (e *explorer) searchFile(ctx context.Context, file string) (results []*java.Result, _ error) {
	p, err := java.Load(file)
	if err != nil {
		return nil, err
	}
	for _, vm := range e.vms.or(java.DefaultVM) {
		r, err := e.searchJava(ctx, p, vm, e.mutations, &e.budgets, e.java.Options)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}

func (e *explorer) printRefusal(file string, problem error) error {
	if e.json {
		return printJSON(e.app, refusalJSON{file, refused, problem.Error()})
	}
	first, _, _ := strings.Cut(problem.Error(), "\n")
	fmt.Fprintf(e.out, "%s: REFUSED: %s\n", file, strings.TrimLeft(strings.TrimPrefix(first, file), ": "))
	return nil
}

func (e *explorer) printJava(results []*java.Result, listed bool) error {
	switch {
	case e.json:
		for _, r := range results {
			j, err := show.JSON(r, e.steps)
			if err == nil {
				err = printJSON(e.app, j)
			}
			if err != nil {
				return err
			}
		}
		return nil
	case listed:
		show.Line(e.out, results...)
		return nil
	}
	err := show.Text(e.out, e.steps, results...)
	if s := firstFailure(results); s != nil && e.save == "" && isForcible(s) {
		fmt.Fprint(e.out, "To make it happen on a JVM, add --save found.schedule, and then run:\n  threadlife replay found.schedule --java \"$JAVA_HOME\"\n")
	}
	return err
}

func firstFailure(results []*java.Result) *java.Schedule {
	if i := slices.IndexFunc(results, func(r *java.Result) bool { return r.Failures != nil }); i >= 0 {
		return results[i].Failures[0]
	}
	return nil
}

func (e *explorer) writeJavaOutputs(ctx context.Context, results []*java.Result, unchecked []string) error {
	found := savable{remark: "There is no counterexample"}
	if s := firstFailure(results); s != nil && e.save != "" {
		found = savable{s.Write, "The run is saved in " + e.save + "."}
		if isForcible(s) {
			found.remark = fmt.Sprintf("To make it happen on a JVM:\n  threadlife replay %s --java \"$JAVA_HOME\"", shellescape.Quote(e.save))
		}
	}
	if results == nil {
		return e.writeOutputs(ctx, nil, found)
	}
	return e.writeOutputs(ctx, func(w io.Writer) error { return web.Java(w, results, unchecked) }, found)
}
