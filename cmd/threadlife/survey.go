package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// What windows, why, hunt and conform share: each surveys a protocol, and prints a report on it.

const maxStatesUsage = "stop each search after `N` states (default: a million)"

var errNegativeStates = errors.New("--max-states may not be negative")

type printer interface {
	Write(io.Writer)
	WriteJSON(io.Writer) error
}

// protocols builds every protocol before any is surveyed, so that bad input costs no time.
func (t *target) protocols(a *app, defaults ...spec.VM) (all []*sm.Protocol, err error) {
	for _, vm := range t.vms.or(defaults...) {
		p, err := a.protocol(vm, t.mutations)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}

// each surveys the protocols in turn.
func (t *target) each(a *app, defaults []spec.VM, survey func(*sm.Protocol) (printer, spec.Verdict, error)) error {
	protocols, err := t.protocols(a, defaults...)
	for i, p := range protocols {
		r, verdict, err := survey(p)
		if err != nil {
			return err
		}
		if a.clearProgress(); i > 0 && !a.json {
			fmt.Fprintln(a.out)
		}
		if err := a.printSurvey(r, verdict); err != nil {
			return err
		}
	}
	return err
}

func (a *app) printSurvey(r printer, verdict spec.Verdict) error {
	a.clearProgress()
	if a.judge(verdict); !a.json {
		r.Write(a.out)
		return nil
	}
	if verdict == spec.Incomplete {
		a.tell("threadlife: incomplete: a search was cut short")
	}
	return r.WriteJSON(a.out)
}

// parseShard reads the value of --shard. Both numbers are 0 if it is empty.
func parseShard(text string) (shard, shards int, err error) {
	i, n, _ := strings.Cut(text, "/")
	shard, _ = strconv.Atoi(i)
	if shards, _ = strconv.Atoi(n); text != "" && (shard < 1 || shard > shards) {
		return 0, 0, fmt.Errorf("--shard takes i/n with i from 1 to n, such as 2/8, not %q", text)
	}
	return shard, shards, nil
}
