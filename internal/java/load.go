// Package java checks ordinary Java programs. docs/java.md says what it accepts and what a pass proves.
//
// A file goes through these packages, in order: syntax, types, code, and machine, which runs it on a
// protocol by way of vm. Then search tries its interleavings, story puts a failing run in the user's
// terms, and show prints that. The package harness runs the same file on a real JDK.
package java

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"example.com/threadlife/internal/java/code"
	"example.com/threadlife/internal/java/library"
	"example.com/threadlife/internal/java/syntax"
	"example.com/threadlife/internal/java/types"
	"example.com/threadlife/internal/lex"
)

const (
	maxKiB      = 256
	maxProblems = 100
)

// Program is a Java file that lies in the subset.
type Program struct {
	// File is its path, and Source its text, with newlines at the ends of its lines.
	File, Source string
	Code         *code.Program
	// Public names its public class, if it has one. javac wants the file to be named so.
	Public string
}

// Load reads a file.
func Load(path string) (*Program, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(path, f)
}

// Read reads a program. The error lists each mistake, and each place that lies outside the subset.
func Read(file string, r io.Reader) (*Program, error) {
	source, err := lex.Read(file, r, "Java file", maxKiB)
	if err != nil {
		return nil, err
	}
	return Compile(file, source, library.Files())
}

// Compile compiles a program on some library.
func Compile(file, source string, library []*syntax.File) (*Program, error) {
	p := &Program{File: file, Source: source}
	tree, problem := syntax.Parse(p.Name(), source)
	if problem != nil {
		return nil, p.explain(*problem)
	}
	for _, class := range tree.Classes {
		if class.Has(syntax.Public) {
			p.Public = class.Name
		}
	}
	var problems []syntax.Problem
	if p.Code, problems = code.Compile(types.New(tree, library), p.Name()); len(problems) > 0 {
		return nil, p.explain(problems...)
	}
	return p, nil
}

// Base is the file's name without its folder.
func (p *Program) Base() string { return filepath.Base(p.File) }

// Name is that without the extension.
func (p *Program) Name() string { return strings.TrimSuffix(p.Base(), filepath.Ext(p.File)) }

// Lines has the lines of the source, with a space for anything that a terminal would act on.
func (p *Program) Lines() []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, p.Source), "\n")
}

// explain shows each problem as javac does, with its line and a mark under its place.
func (p *Program) explain(problems ...syntax.Problem) error {
	const shownColumns = 96
	var all []error
	lines := p.Lines()
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		at := problem.At
		text := fmt.Sprintf("%s:%d:%d: %s", p.File, cmp.Or(at.Line, 1), cmp.Or(at.Column, 1), problem.Text)
		if at.Line > 0 && at.Column > 0 {
			line := []rune(lines[at.Line-1])
			column := min(int(at.Column)-1, len(line))
			from := max(min(column, len(line)-len([]rune(strings.TrimLeft(string(line), " ")))), column-shownColumns/2*3/2)
			text += fmt.Sprintf("\n    %s\n    %*s", string(line[from:min(len(line), from+shownColumns)]), column-from+1, "^")
		}
		all = append(all, errors.New(text))
	}
	if more := len(problems) - maxProblems; more > 0 {
		all = append(all, fmt.Errorf("and %d more", more))
	}
	return errors.Join(all...)
}
