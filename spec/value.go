package spec

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Value is what a call yields and what a register or field holds, spelled as a scenario spells it.
type Value string

// Plain values.
const (
	None  Value = "none" // of a register not yet assigned
	OK    Value = "ok"   // of a call that returned nothing
	True  Value = "true"
	False Value = "false"
	Null  Value = "null"
	// Group is the ThreadGroup of all declared threads. It is also that group's name.
	Group Value = "group"
	// VirtualThreads is the group that a virtual thread reports.
	VirtualThreads Value = "VirtualThreads"
)

// The values of Thread.State.
const (
	New          Value = "NEW"
	Runnable     Value = "RUNNABLE"
	Blocked      Value = "BLOCKED"
	Waiting      Value = "WAITING"
	TimedWaiting Value = "TIMED_WAITING"
	Terminated   Value = "TERMINATED"
)

// What a call can throw. A method that the VM lacks throws NoSuchMethodError, and a scenario's
// throw statement throws RuntimeException. A failed attach yields JNIError.
const (
	IllegalArgument      Value = "IllegalArgumentException"
	IllegalMonitorState  Value = "IllegalMonitorStateException"
	IllegalState         Value = "IllegalStateException"
	IllegalThreadState   Value = "IllegalThreadStateException"
	Interrupted          Value = "InterruptedException"
	NoSuchMethod         Value = "NoSuchMethodError"
	NullPointer          Value = "NullPointerException"
	OutOfMemory          Value = "OutOfMemoryError"
	RuntimeException     Value = "RuntimeException"
	ThreadDeath          Value = "ThreadDeath"
	UnsupportedOperation Value = "UnsupportedOperationException"
	JNIError             Value = "JNI_ERR"
)

// Int is the value of a number.
func Int(n int) Value { return Value(strconv.Itoa(n)) }

// Bool is the value of a boolean.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Int returns the number that v is, or 0 and false.
func (v Value) Int() (int, bool) {
	// Atoi allocates an error for a word, and most values are words.
	if v == "" || v[0] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(string(v))
	return n, err == nil
}

// Thrown reports whether v names an exception.
func (v Value) Thrown() bool {
	return v == ThreadDeath || strings.HasSuffix(string(v), "Exception") || strings.HasSuffix(string(v), "Error")
}

// Known reports whether v belongs to the vocabulary. Any exception's simple name does.
func (v Value) Known() bool {
	_, number := v.Int()
	return number || slices.Contains(words, v) || v.Thrown()
}

// words is the vocabulary, but for the numbers and the exceptions.
var words = append([]Value{OK, True, False, Null, Group, VirtualThreads, JNIError, Blocked, Waiting, TimedWaiting}, nativeStates...)

// MarshalJSON writes booleans and numbers as such, and anything else as a string.
func (v Value) MarshalJSON() ([]byte, error) {
	if n, number := v.Int(); number {
		return json.Marshal(n)
	}
	if v == True || v == False {
		return []byte(v), nil
	}
	return json.Marshal(string(v))
}

// UnmarshalJSON reads a string, a boolean, an integer or null.
func (v *Value) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(v))
	}
	*v = Value(data)
	if _, number := v.Int(); !number && *v != True && *v != False && *v != Null {
		return fmt.Errorf("%.40s is not a string, a boolean or an integer", data)
	}
	return nil
}
