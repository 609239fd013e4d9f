// Package examples has the programs that the playground offers to start from.
package examples

import (
	"embed"
	"path"

	shared "example.com/threadlife/examples"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/scenarios"
	"example.com/threadlife/spec"
)

//go:embed java
var sources embed.FS

// Example is a program, with what to check it on.
type Example struct {
	Title string `json:"title"`
	// File names the program, and ends in .java or .threads.
	File    string `json:"file"`
	Program string `json:"program"`
	// Protocol is the text of a .protocol file, or empty.
	Protocol string `json:"protocol"`
	// VMs has the built-in VMs to check it on, beside any Protocol. It is empty, and not nil, if there are none.
	VMs []spec.VM `json:"vms"`
}

// All returns the examples. The first is what a new visitor sees.
func All() []Example {
	return []Example{
		program("Two transfers deadlock", "Bank.java", java.DefaultVM),
		program("Two visits make a data race", "Visits.java", java.DefaultVM),
		program("A correct producer and consumer", "Conveyor.java", java.DefaultVM),
		program("A pool waits for itself", "Pool.java", java.DefaultVM),
		program("A thread is alive and still NEW", "AliveButNew.java", java.DefaultVM),
		program("Java 8 loses an early interrupt, and 25 keeps it", "Early.java", spec.HotSpot8, spec.HotSpot25),
		scenario("Of two calls of start(), exactly one wins", "double-start", spec.HotSpot25),
		scenario("A thread is TERMINATED and still alive", "terminated-but-alive", spec.HotSpot25),
		scenario("setDaemon races start(), and the VM never exits", "set-daemon-hangs-vm", spec.HotSpot25),
		scenario("A pinned virtual thread hangs on 21, and not on 25", "virtual-pinned-deadlock", spec.HotSpot21, spec.HotSpot25),
		scenario("A patch to HotSpot wakes the thread too early", "double-start", spec.HotSpot25).with("patch/profiler.protocol"),
		threads("CPython starts one thread twice", "cpython/double-start.threads").with("cpython/cpython.protocol"),
	}
}

// program is a Java file of this package.
func program(title, file string, vms ...spec.VM) Example {
	return Example{Title: title, File: file, Program: read(sources, "java/"+file), VMs: vms}
}

// scenario is a built-in scenario.
func scenario(title, name string, vms ...spec.VM) Example {
	return Example{Title: title, File: name + ".threads", Program: scenarios.Must(name).Source, VMs: vms}
}

// threads is a scenario of the top folder examples, which only its own protocol can run.
func threads(title, file string) Example {
	return Example{Title: title, File: path.Base(file), Program: read(shared.Files, file), VMs: []spec.VM{}}
}

// with adds a protocol of the top folder examples.
func (e Example) with(protocol string) Example {
	e.Protocol = read(shared.Files, protocol)
	return e
}

func read(files embed.FS, name string) string {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err) // the files are embedded, and every test reads them
	}
	return string(text)
}
