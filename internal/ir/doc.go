// Package ir is the intermediate form: what protocol text, the Go builder and scenarios all lower to.
//
// A [Protocol] declares fields, locks, definitions, invariants and procedures. A [Program] adds the
// objects that have those fields, the threads among them, and procedures of its own.
//
// A [Procedure] is a list of lines. A step is a line that a thread takes atomically: it may wait
// for a condition, take or release a lock, and then goes one of its ways, each of which runs some
// actions. The other lines take no step: they call a procedure, act on locals, or mark a place.
//
// Every object exists from the start, so a reference is just a value that names one. Every call is
// inlined, so there is no recursion. Formulas stay unresolved here: a name gets its meaning when the
// compiler knows which object and which thread the line is run for.
package ir
