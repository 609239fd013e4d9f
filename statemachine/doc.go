// Package statemachine says what happens: a protocol as steps, and a scenario compiled onto them.
//
// A [Protocol] is data. [Parse] reads one from text, and the package vms has the built-in ones.
// [New] and [Protocol.With] build one in Go, from edits such as [Field] and [Operation].
// [Compile] joins a protocol and a scenario in a [Machine], whose [Machine.Moves] are the steps that
// can happen next. Memory is sequentially consistent. docs/protocols.md describes the language.
//
// This package is only a face. The work is done by the stages in its folder internal, which
// docs/architecture.md lists. Names that are marked as deprecated serve the project's own search.
// They keep working, but a program that checks a protocol has no need of them.
package statemachine
