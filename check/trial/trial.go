// Package trial holds free runs of a scenario, on any runtime, to the model and to the contract.
package trial

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/threadlife/spec"
)

// Trial is one run of a scenario.
type Trial struct {
	// Outcome is nil if the run hung.
	Outcome spec.Outcome
	// Hang says who was stuck, if the run did not end.
	Hang string
	// Stuck has each thread and actor that is left in a hang, with the call that it is in. Outside any
	// call, that is the zero one in its own code, attach before that code, and detach after it.
	// Without it the hang cannot be compared with the model's.
	Stuck map[string]spec.Call
	// Woken lists the threads that the runtime gave a spurious wake-up on purpose.
	Woken []string
	// Contended lists those that it made meet a busy lock of the VM.
	Contended []string
	// History is nil if no calls were recorded.
	History *spec.History
}

// Observer is the actor that asks a trial's last queries, once nothing moves. No scenario can declare it.
const Observer = "$end"

// Header begins the history of a trial: it describes the scenario's threads, and has no calls yet.
func Header(s *spec.Scenario, vm spec.VM) *spec.History {
	h := &spec.History{VM: vm, Source: s.Name, Carriers: s.Carriers, Threads: map[string]spec.ThreadInfo{}}
	for _, t := range s.Threads {
		h.Threads[t.Name] = spec.ThreadInfo{Daemon: t.Daemon, Virtual: t.Kind == spec.Virtual, Running: t.Kind == spec.Actor, Hook: t.Hook}
	}
	return h
}

// Append adds a trial's history to a longer one. Its names get the trial's number, so that no
// call connects it with the others, and its stamps follow theirs.
func Append(all, one *spec.History, number int) {
	rename := func(name string) string { return fmt.Sprintf("%s#%d", name, number) }
	if all.Threads == nil {
		all.Threads = map[string]spec.ThreadInfo{}
	}
	if one.Carriers > 0 && (all.Carriers == 0 || one.Carriers < all.Carriers) {
		all.Carriers = one.Carriers
	}
	for name, info := range one.Threads {
		info.Group = rename(cmp.Or(info.Group, string(spec.Group)))
		all.Threads[rename(name)] = info
	}
	var offset int64
	if len(all.Records) > 0 {
		offset = lastStamp(all.Records[len(all.Records)-1])
	}
	for _, r := range slices.SortedFunc(slices.Values(ranked(one.Records)), func(a, b spec.Record) int { return cmp.Compare(lastStamp(a), lastStamp(b)) }) {
		r.Actor, r.Thread, r.Call = rename(r.Actor), rename(r.Thread), r.Call+offset
		if r.Return != spec.Pending {
			r.Return += offset
		}
		all.Records = append(all.Records, r)
	}
}

func lastStamp(r spec.Record) int64 {
	if r.Return == spec.Pending {
		return r.Call
	}
	return r.Return
}

// ranked sorts the records, and numbers their stamps from 1 in the same order.
func ranked(records []spec.Record) []spec.Record {
	stamps := make([]int64, 0, 2*len(records))
	for _, r := range records {
		stamps = append(stamps, r.Call, lastStamp(r))
	}
	slices.Sort(stamps)
	stamps = slices.Compact(stamps)
	rank := func(stamp int64) int64 {
		i, _ := slices.BinarySearch(stamps, stamp)
		return int64(i + 1)
	}
	records = slices.Clone(records)
	for i := range records {
		r := &records[i]
		if r.Call = rank(r.Call); r.Return != spec.Pending {
			r.Return = rank(r.Return)
		}
	}
	slices.SortStableFunc(records, func(a, b spec.Record) int { return cmp.Compare(a.Call, b.Call) })
	return records
}
