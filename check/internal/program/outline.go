package program

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// outline is a scenario's text as a tree, which is all that shrinking needs to know of it.
type outline []item

// item is a declaration, a claim or a statement, with its block if it has one.
type item struct {
	head     string
	hasBlock bool
	block    outline
}

var (
	comments   = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	lineGoesOn = regexp.MustCompile(`([\w)]\s+on|[-+,(&|=<>!])\s*\n`)
	pieces     = regexp.MustCompile(`[{}]|[^{};\n]+`)
	ending     = regexp.MustCompile(`^(destroyJavaVM|System\.exit|Runtime\.(exit|halt))\(`)
	bareCall   = regexp.MustCompile(`^([\pL\pN_]+\.)?\w+\(.*\)$`)
)

func outlineOf(s *spec.Scenario) outline {
	stack := []outline{nil}
	text := lineGoesOn.ReplaceAllString(comments.ReplaceAllString(s.Source, " "), "$1 ")
	for _, piece := range pieces.FindAllString(text, -1) {
		top := len(stack) - 1
		switch piece = strings.Join(strings.Fields(piece), " "); piece {
		case "":
		case "{":
			stack = append(stack, nil)
		case "}":
			owner := &stack[top-1][len(stack[top-1])-1]
			owner.hasBlock, owner.block, stack = true, stack[top], stack[:top]
		default:
			stack[top] = append(stack[top], item{head: piece})
		}
	}
	return stack[0]
}

// String puts each declaration on a line, and each statement too if that line would be long.
func (o outline) String() string { return o.indented("") }

func (o outline) indented(indent string) string {
	const width = 72
	var b strings.Builder
	for _, it := range o {
		if line := indent + it.String(); len(line) <= width || !it.hasBlock {
			b.WriteString(line + "\n")
		} else {
			b.WriteString(indent + it.head + " {\n" + it.block.indented(indent+"    ") + indent + "}\n")
		}
	}
	return b.String()
}

func (it item) String() string {
	if !it.hasBlock {
		return it.head
	}
	text := it.head + " {"
	for i, inner := range it.block {
		if i > 0 && !strings.HasPrefix(inner.head+" ", "else ") {
			text += ";"
		}
		text += " " + inner.String()
	}
	return text + " }"
}

// parse reads the outline as a version of a scenario.
func (o outline) parse(of *spec.Scenario) (*spec.Scenario, error) {
	return of.Vocabulary.ParseScenario(of.Name+".threads", strings.NewReader(o.String()))
}

// smaller lists the outlines that are one edit smaller, large edits first. Not all are scenarios.
func (o outline) smaller(nested bool) iter.Seq[outline] {
	return func(yield func(outline) bool) {
		try := func(i int, with ...item) bool { return yield(slices.Concat(o[:i], with, o[i+1:])) }
		for i := range slices.Backward(o) {
			if !try(i) {
				return
			}
		}
		for i, it := range slices.Backward(o) {
			if nested && len(it.block) > 0 && !try(i, it.block...) {
				return
			}
			for block := range it.block.smaller(true) {
				if !try(i, item{it.head, true, block}) {
					return
				}
			}
			for _, plainer := range []string{strings.TrimPrefix(it.head, "daemon "), strings.TrimSuffix(it.head, " via jvmti")} {
				if !nested && plainer != it.head && !try(i, item{plainer, it.hasBlock, it.block}) {
					return
				}
			}
		}
	}
}

// Smaller lists the scenarios that lack one declaration, claim or statement, or the word daemon or
// via jvmti. Large edits come first.
func Smaller(s *spec.Scenario) iter.Seq[*spec.Scenario] {
	return func(yield func(*spec.Scenario) bool) {
		for o := range outlineOf(s).smaller(false) {
			if candidate, err := o.parse(s); err == nil && !yield(candidate) {
				return
			}
		}
	}
}

// Shrink goes on to a [Smaller] scenario for as long as one still shows something.
func Shrink(s *spec.Scenario, shows func(*spec.Scenario) bool) *spec.Scenario {
	for candidate := range Smaller(s) {
		if shows(candidate) {
			return Shrink(candidate, shows)
		}
	}
	return s
}

// Observed keeps the result of every call in a register, so that outcomes show it.
func Observed(s *spec.Scenario) *spec.Scenario {
	n := 0
	var observe func(outline)
	observe = func(o outline) {
		for i, it := range o {
			if observe(it.block); !it.hasBlock && bareCall.MatchString(it.head) && !ending.MatchString(it.head) {
				for n++; strings.Contains(s.Source, fmt.Sprint("r", n)); {
					n++
				}
				o[i].head = fmt.Sprintf("r%d = %s", n, it.head)
			}
		}
	}
	o := outlineOf(s)
	observe(o)
	if observed, err := o.parse(s); err == nil {
		return observed
	}
	return s // a line broken before an operator misleads the outline
}

// Lines is the scenario's text without comments, in the layout of this package if it can be.
func Lines(s *spec.Scenario) []string {
	if tidy, err := outlineOf(s).parse(s); err == nil {
		s = tidy
	}
	return strings.Split(strings.TrimSpace(s.Source), "\n")
}
