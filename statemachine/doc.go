// Package statemachine says what happens: a protocol as steps, and a scenario compiled onto them.
//
// A [Protocol] is data. [New] builds one from edits such as [Field] and [Operation], and
// [Protocol.With] derives another. [Compile] joins a protocol and a scenario in a [Machine], whose
// states are bit-packed and whose [Machine.Moves] are the steps that can happen next. Memory is
// sequentially consistent. The JVMs' protocols are in the sub-package vms, and
// docs/own-protocol.md describes the language of formulas and code.
package statemachine
