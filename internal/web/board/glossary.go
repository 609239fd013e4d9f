package board

import (
	"cmp"

	"example.com/threadlife/spec"
)

// spot is where a field of the built-in VMs is drawn, and what a student calls it.
type spot struct {
	box   Box
	label string
}

// threadSpots places the fields of a thread. Those with no box are the model's own bookkeeping.
var threadSpots = map[string]spot{
	"threadStatus":       {objectBox, "threadStatus"},
	"daemon":             {objectBox, "daemon"},
	"priority":           {objectBox, "priority"},
	"stillborn":          {objectBox, "stillborn"},
	"interrupted":        {objectBox, "interrupted"},
	"group":              {objectBox, "has group"},
	"target":             {objectBox, "has target"},
	"holder":             {objectBox, "has holder"},
	"blockerLock":        {objectBox, "has blocker lock"},
	"vstate":             {objectBox, "state"},
	"container":          {objectBox, "has container"},
	"latch":              {objectBox, "join latch"},
	"parkPermit":         {objectBox, "park permit"},
	"mounted":            {objectBox, "on a carrier"},
	"submitted":          {objectBox, "first task queued"},
	"carrierInterrupted": {objectBox, "carrier interrupted"},
	"carrierPermit":      {objectBox, "carrier's permit"},

	"eetop": {pointerBox, "eetop"},
	"jt":    {lifeBox, "JavaThread"},

	"vmState":      {nativeBox, "state"},
	"listed":       {nativeBox, "on thread list"},
	"attaching":    {nativeBox, "attaching"},
	"exiting":      {nativeBox, "exiting"},
	"suspended":    {nativeBox, "suspended"},
	"pendingStop":  {nativeBox, "stop pending"},
	"stopQueued":   {nativeBox, "stop on its way"},
	"stopDeferred": {nativeBox, "stop put off"},
	"permit":       {nativeBox, "permit"},
	"pins":         {nativeBox, "pins"},
	"knowsSelf":    {nativeBox, "takes signals"},

	"osState": {osBox, "state"},
	"wakeup":  {osBox, "go-ahead pending"},

	"natives":   {answerBox, "OS threads so far"},
	"runs":      {answerBox, "VM calls of run()"},
	"entries":   {answerBox, "group entries"},
	"hook":      {answerBox, "shutdown hook"},
	"waitingOn": {answerBox, "wait set"},

	"constructed": {}, "counted": {}, "findable": {}, "undoLost": {}, "ended": {}, "endedAfter": {},
	"parksFor": {}, "spawned": {}, "createFault": {}, "contendFault": {}, "spuriousFault": {},
}

// sharedSpots places the fields and locks that belong to no thread.
var sharedSpots = map[string]spot{
	"group.unstarted":   {otherBox, "unstarted in the group"},
	"vm.nonDaemonCount": {otherBox, "non-daemon threads"},
	"vm.notified":       {otherBox, "DestroyJavaVM notified"},
	"vm.hooksTaken":     {otherBox, "shutdown begun"},
	"vm.hooksDone":      {otherBox, "hooks have run"},
	"vm.exitStatus":     {otherBox, "exit status"},
	"vm.exited":         {otherBox, "exited"},
	"vm.busyCarriers":   {otherBox, "busy carriers"},
	"vm.monitor":        {lockBox, "Shutdown.monitor"},
	"vm.crash":          {},
}

// plainValues has words for the symbols that the model uses as values of a thread's fields.
var plainValues = map[spec.Value]spec.Value{
	"garbage": "left to the collector", "registeredHook": "registered", "startedHook": "started",
}

// plainValue spells the value of a thread's field.
func plainValue(field string, v spec.Value) spec.Value {
	switch {
	case field != "waitingOn":
		return cmp.Or(plainValues[v], v)
	case v == spec.Interrupted:
		return "interrupted"
	case v == spec.None || v == "notified" || v == "asleep":
		return v
	}
	return "of " + v
}
