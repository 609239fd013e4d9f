// Package playground checks what is in the playground's editor. The package wasm runs it in a browser's worker.
package playground

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/check/search"
	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/java"
	javasearch "example.com/threadlife/internal/java/search"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/web/exercises"
	"example.com/threadlife/internal/web/summary"
	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
	"example.com/threadlife/statemachine/vms"
)

// Work is a program with what to check it on. Links and drafts store it, so its JSON may only grow.
type Work struct {
	// File ends in .java or .threads.
	File    string `json:"file"`
	Program string `json:"program"`
	// Protocol, unless it is blank, is checked beside the VMs. With neither, the program's usual VMs are.
	Protocol string    `json:"protocol"`
	VMs      []spec.VM `json:"vms"`
	// Mutate has mutations, separated by spaces.
	Mutate string `json:"mutate"`
	// These are explore's flags for Java.
	Timeouts   javasearch.Timeouts `json:"timeouts"`
	NoSpurious bool                `json:"noSpurious"`
	AllowRaces bool                `json:"allowRaces"`
	Outputs    bool                `json:"outputs"`
	// Exercise is the ID of one that the program is to solve. It is then checked with no protocol, mutation or flag.
	Exercise string `json:"exercise"`
}

// Job says what to do with some work.
type Job struct {
	Work Work `json:"work"`
	// Search asks for a verdict, and not only for a board to play on.
	Search bool `json:"search"`
	// Memory is the budget, in bytes.
	Memory uint64 `json:"memory"`
	// Progress is called often while a search runs.
	Progress func(vm spec.VM, states int64) `json:"-"`
}

// Answer has either problems or a report.
type Answer struct {
	Problems []Problem       `json:"problems,omitempty"`
	Report   *summary.Report `json:"report,omitempty"`
	// Solved says that the exercise is, and Unmet why it is not.
	Solved bool   `json:"solved,omitempty"`
	Unmet  string `json:"unmet,omitempty"`
}

// The boards grow wherever the player goes, and each move sends one whole, so they begin small.
var room = summary.Room{Each: 4000, All: 20_000}

// Do does a job. The end of ctx stops the search, whose verdict is then incomplete unless it has found a failure.
func Do(ctx context.Context, job Job) Answer {
	answer, err := job.do(ctx)
	if err != nil {
		return Answer{Problems: problemsOf(err, job.Work.File)}
	}
	for _, s := range answer.Report.Searches {
		if s.Stopped == "time" { // there is no clock here, so the user has stopped it
			s.Stopped, s.Scope = "stop", ""
		}
	}
	return answer
}

func (j *Job) do(ctx context.Context) (Answer, error) {
	if j.Work.Exercise != "" {
		return j.exercise(ctx)
	}
	own, err := j.Work.ownProtocol()
	if err != nil {
		return Answer{}, err
	}
	var reports []*summary.Report
	if java.IsFile(j.Work.File) {
		reports, _, err = j.java(ctx, own)
	} else {
		reports, err = j.scenario(ctx, own)
	}
	if err != nil {
		return Answer{}, err
	}
	return Answer{Report: reports[0]}, nil
}

func (j *Job) exercise(ctx context.Context) (Answer, error) {
	all := exercises.All()
	i := slices.IndexFunc(all, func(e exercises.Exercise) bool { return e.ID == j.Work.Exercise })
	if i < 0 {
		return Answer{}, fmt.Errorf("there is no exercise %.40q", j.Work.Exercise)
	}
	j.Work = Work{File: exercises.File, Program: all[i].Source(j.Work.Program), VMs: j.Work.VMs}
	reports, results, err := j.java(ctx, nil)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Report: reports[0]}
	if j.Search {
		for _, r := range results {
			answer.Unmet = cmp.Or(answer.Unmet, all[i].Unmet(r))
		}
		answer.Solved = answer.Unmet == ""
	}
	return answer, nil
}

// ownProtocol lists the one in the editor, if there is one.
func (w Work) ownProtocol() ([]*sm.Protocol, error) {
	if strings.TrimSpace(w.Protocol) == "" {
		return nil, nil
	}
	p, err := sm.Parse(protocolFile, strings.NewReader(w.Protocol), func(vm spec.VM) (*sm.Protocol, error) { return vms.Protocol(vm) })
	return []*sm.Protocol{p}, err
}

// protocols lists those to check, mutated.
func (w Work) protocols(own []*sm.Protocol, usual ...spec.VM) (all []*sm.Protocol, _ error) {
	if len(w.VMs)+len(own) > 0 {
		usual = w.VMs
	}
	for _, vm := range set.Add(nil, usual...) {
		p, err := vms.Protocol(vm)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	all = append(all, own...)
	var mutations []spec.Mutation
	for word := range strings.FieldsSeq(w.Mutate) {
		mutations = append(mutations, spec.Mutation(word))
	}
	for i, p := range all {
		var err error
		if all[i], err = p.Mutate(mutations...); err != nil {
			return nil, err
		}
	}
	if all == nil {
		return nil, errors.New("pick a VM to check it on")
	}
	return all, nil
}

func (j *Job) java(ctx context.Context, own []*sm.Protocol) (_ []*summary.Report, results []*java.Result, _ error) {
	w := j.Work
	program, err := java.Read(w.File, strings.NewReader(w.Program))
	if err != nil {
		return nil, nil, err
	}
	protocols, err := w.protocols(own, java.DefaultVM)
	if err != nil {
		return nil, nil, err
	}
	options := java.Options{AllowRaces: w.AllowRaces, Search: javasearch.Options{Timeouts: w.Timeouts, NoSpurious: w.NoSpurious}}
	options.Machine.Outputs = w.Outputs
	for _, p := range protocols {
		r := &java.Result{Program: program, Options: options, Protocol: p}
		if j.Search {
			options.Search.Progress = func(states int64) { j.Progress(p.Name(), states) }
			ctx, stop := budget.Memory(ctx, j.Memory)
			r, err = program.Explore(ctx, p, options)
			if stop(); err != nil {
				return nil, nil, err
			}
		}
		results = append(results, r)
	}
	reports, err := summary.Java(results)
	return reports, results, err
}

func (j *Job) scenario(ctx context.Context, own []*sm.Protocol) ([]*summary.Report, error) {
	s, err := sm.Vocabulary(own...).ParseScenario(j.Work.File, strings.NewReader(j.Work.Program))
	if err != nil {
		return nil, err
	}
	protocols, err := j.Work.protocols(own, s.VMs...)
	if err != nil {
		return nil, err
	}
	var results []*search.Result
	for _, p := range protocols {
		m, err := sm.Compile(p, s)
		if err != nil {
			return nil, err
		}
		r := &search.Result{Machine: m}
		if j.Search {
			ctx, stop := budget.Memory(ctx, j.Memory)
			r = search.Explore(ctx, m, search.Options{
				Witnesses: true, MaxMemory: j.Memory, Progress: func(t search.Totals) { j.Progress(p.Name(), t.States) },
			})
			if stop(); r.Err != nil {
				return nil, r.Err
			}
		}
		results = append(results, r)
	}
	return summary.Scenarios(results, room)
}
