// Package spec says what must hold of a JVM thread's life, and holds the words for saying it.
//
// It has the vocabulary ([VM], [Value], [Op], [ThreadStatus]), the [Invariants], the scenario
// language ([ParseScenario]) and the history format ([ReadHistory]). The rules that a history
// must obey are in the sub-package contract. Nothing here runs a thread or searches a state.
package spec
