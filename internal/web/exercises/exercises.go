// Package exercises has faulty Java programs for a student to fix, and judges the fixes.
//
// An exercise is an entry in catalog.go, and a folder in java that is named by its ID and holds
// Faulty.java and Test.java. The answers are in testdata, so that no page carries them.
package exercises

import (
	"embed"
	"slices"
	"strings"
)

// File is the name to check a source under, so that the checker starts at the test's main.
const File = "Test.java"

//go:embed java
var sources embed.FS

// Exercise is a faulty program with its test. In its texts, [brackets] mark code.
type Exercise struct {
	// ID is how links and saved progress know it, so it never changes.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Brief says what the code is for and what to look for, and Goal what must still hold.
	Brief string `json:"brief"`
	Goal  string `json:"goal"`
	// Hint is shown on request. Lesson is shown once it is solved, and is true of any solution.
	Hint   string `json:"hint"`
	Lesson string `json:"lesson"`
	// Faulty is the Java that the student edits.
	Faulty string `json:"faulty"`
	// Test drives the student's classes and asserts the goal. It follows them in one file, so it has no
	// imports. It has no block comment either, whose end would close one that the student left open.
	Test string `json:"test"`
	// waits says that the exercise is about waking a thread, so that spinning or polling does not solve it.
	waits bool
}

// All returns the exercises, from easy to hard.
func All() []Exercise {
	all := slices.Clone(catalog)
	for i := range all {
		e := &all[i]
		e.Faulty, e.Test = e.read("Faulty.java"), e.read(File)
	}
	return all
}

func (e Exercise) read(name string) string {
	text, err := sources.ReadFile("java/" + e.ID + "/" + name)
	if err != nil {
		panic(err) // the sources are embedded, and every test reads them
	}
	return string(text)
}

// Source is the one file to check. The solution comes first, so that its lines keep their numbers.
// One empty line follows it, and then the test.
func (e Exercise) Source(solution string) string {
	return strings.TrimSuffix(solution, "\n") + "\n\n" + e.Test
}
