package board

import (
	"encoding/binary"

	"example.com/threadlife/spec"
	sm "example.com/threadlife/statemachine"
)

// Field is one thing that the picture shows.
type Field struct {
	Name string `json:"name"`
	// Box is where it is drawn, and Thread the thread in whose part of the picture, if any.
	Box    Box    `json:"box"`
	Thread string `json:"thread,omitempty"`
	Label  string `json:"label"`
	// At has an index of Values for each of the board's memories.
	Values []string `json:"values"`
	At     []int    `json:"at"`

	values index[spec.Value]
	// One of these says where its value comes from.
	cell   int
	ask    func(sm.State) spec.Value
	window sm.OpenWindow
}

// Box is a part of the picture.
type Box string

const (
	objectBox   Box = "object"   // java.lang.Thread
	pointerBox  Box = "pointer"  // eetop
	nativeBox   Box = "native"   // JavaThread
	lifeBox     Box = "life"     // whether the JavaThread is allocated
	osBox       Box = "os"       // OSThread
	answerBox   Box = "answer"   // what Java would be told, and what the invariants count
	windowBox   Box = "window"   // true while open
	lockBox     Box = "lock"     // the holder, or "free"
	variableBox Box = "variable" // the scenario's own
	localBox    Box = "local"    // a local of a Java thread
	outputBox   Box = "output"   // what a Java program has printed
	otherBox    Box = "other"
)

// memory numbers a value for each field. Many states share one.
func (b *Tables) memory(values []spec.Value) int {
	var key []byte
	for i, f := range b.Fields {
		n, fresh := f.values.number(values[i])
		if key = binary.AppendUvarint(key, uint64(n)); fresh {
			f.Values = append(f.Values, string(values[i]))
		}
	}
	number, fresh := b.memories.number(string(key))
	if fresh {
		for i, f := range b.Fields {
			f.At = append(f.At, f.values[values[i]])
		}
	}
	return number
}
