package jvm

import (
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// A gate is a place where a real thread can be held just before one of the model's steps. The
// generated code has one before each statement, the harness has a few, and the agent puts the rest
// into the class library; Patcher.java says how those are spelled.
const (
	constructor = "Thread.<init>(Ljava/lang/ThreadGroup;Ljava/lang/String;)"
	groupAdd    = "ThreadGroup.add(Ljava/lang/Thread;)"
	// lateAttachGate is the constructor's return once more, with the Thread handed to the others.
	lateAttachGate = "attached"
)

// stepGate says where a step can be held. any serves every JDK, books those in which a ThreadGroup
// lists its own members, and noBooks the later ones.
type stepGate struct{ any, books, noBooks string }

var stepGates = map[spec.StepName]stepGate{
	"start.status-guard":   {books: "Thread.start():threadStatus", noBooks: "Thread.start():holder"},
	"start.read-group":     {books: "Thread.start():group"},
	"start.lock-group":     {books: "Thread.start():add"},
	"start.group-add":      {books: groupAdd + ":destroyed"},
	"start.unlock-group":   {books: groupAdd + ":monitorexit"},
	"start.lock-throttle":  {any: "Thread.start():start0"},
	"start.lock-threads":   {any: "Thread.start():start0"},
	"start.reread-group":   {books: "Thread.start():group"},
	"start.relock-group":   {books: "Thread.start():threadStartFailed"},
	"start.rollback":       {books: "ThreadGroup.threadStartFailed(:remove"},
	"start.reunlock-group": {books: "ThreadGroup.threadStartFailed(:monitorexit"},
	"start.unlock":         {books: "Thread.start():return", noBooks: "Thread.start():monitorexit"},
	"child.run":            {any: "body"},

	"attach.allocate":         {any: "attach"},
	"attach.init-fields":      {any: constructor + ":entry"},
	"attach.lock-unstarted":   {books: "ThreadGroup.addUnstarted(:entry"},
	"attach.add-unstarted":    {books: "ThreadGroup.addUnstarted(:destroyed"},
	"attach.unlock-unstarted": {books: "ThreadGroup.addUnstarted(:monitorexit"},
	"attach.set-group":        {books: "ThreadGroup.addUnstarted(:return"},
	"attach.set-holder":       {noBooks: constructor + ":entry"},
	"attach.construct":        {any: constructor + ":return"},
	"attach.lock-group":       {books: groupAdd + ":entry"},
	"attach.group-add":        {books: groupAdd + ":destroyed"},
	"attach.unlock-group":     {books: groupAdd + ":monitorexit"},
	"attach.mark-attached":    {books: groupAdd + ":return"},
	"attach.set-status":       {noBooks: lateAttachGate},
	"attach.call":             {any: "body"},

	"exit.begin":        {any: "end"},
	"exit.lock-group":   {books: "ThreadGroup.threadTerminated(:entry"},
	"exit.group-remove": {books: "ThreadGroup.threadTerminated(:remove"},
	"exit.unlock-group": {books: "ThreadGroup.threadTerminated(:monitorexit"},
	"exit.clear-group":  {books: "Thread.exit():=group"},
	"exit.clear-target": {books: "Thread.exit():=target"},
	"exit.mark-exiting": {any: "Thread.exit():return"},

	"join.check":               {any: "Thread.join(J):isAlive"},
	"join.unlock":              {books: "Thread.join(J):return", noBooks: "Thread.join(J):monitorexit"},
	"setDaemon.store":          {books: "Thread.setDaemon(:=daemon", noBooks: "Thread.setDaemon(:daemon"},
	"setPriority.store":        {books: "Thread.setPriority(:=priority", noBooks: "Thread.priority(:=priority"},
	"setPriority.store-native": {books: "Thread.setPriority(:setPriority0", noBooks: "Thread.priority(:setPriority0"},
	"stop.read-eetop":          {books: "Thread.stop():stop0"},

	"virtual-start.set-container": {noBooks: "VirtualThread.start(L:setThreadContainer"},
	"virtual-start.submit":        {noBooks: "VirtualThread.start(L:ubmitRunContinuation"},
	"virtual.run":                 {noBooks: "body"},
	"virtual-join.install":        {noBooks: "VirtualThread.joinNanos(:getTermination"},
}

// gateOf is empty for a step that cannot be held.
func (j *JDK) gateOf(step spec.StepName) string {
	gate := stepGates[step].any + stepGates[step].noBooks
	if j.keepsBooks() {
		gate = stepGates[step].any + stepGates[step].books
	}
	if j.kit.JamVM && strings.Contains(gate, ":") {
		return ""
	}
	return gate
}

// libraryGates lists the gates for the agent. JamVM takes no agent.
func (j *JDK) libraryGates(s *spec.Scenario) []string {
	if j.kit.JamVM {
		return nil
	}
	gates := []string{constructor + ":entry"} // where the harness meets an attaching thread
	for step := range stepGates {
		gate := j.gateOf(step)
		if strings.Contains(gate, ":") && (has(s, spec.Virtual) || !strings.HasPrefix(gate, "VirtualThread.")) {
			gates = append(gates, gate)
		}
	}
	slices.Sort(gates)
	return slices.Compact(gates)
}
