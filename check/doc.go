// Package check has no code of its own. Its sub-packages compare the specification, the model and
// the runtimes with each other, an idea to each.
//
// Its tests tell the main story from end to end: what each guard of Thread.start is for, in the
// model and on real OS threads. "go test -v ./check" prints the races that they find.
package check
