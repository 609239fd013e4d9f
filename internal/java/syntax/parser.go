package syntax

import (
	"slices"
	"strings"
)

// MaxDepth bounds the nesting of classes, statements, types and expressions, all counted together.
const MaxDepth = 500

// Parse reads a file whose lines end in newlines. It stops at the first mistake.
func Parse(name, source string) (file *File, problem *Problem) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case *Problem:
			file, problem = nil, caught
		default:
			panic(caught)
		}
	}()
	p := &parser{source: source, tokens: scan(source)}
	p.pairParentheses()
	return p.file(name), nil
}

type parser struct {
	source string
	tokens []token
	// next indexes tokens, and closes has the index of the ) for that of each (.
	next   int
	closes map[int]int
	depth  int
	// inLabel says that an arrow ends a case's label, and so begins no lambda.
	inLabel bool
}

func (p *parser) pairParentheses() {
	p.closes = map[int]int{}
	var open []int
	for i, t := range p.tokens {
		if t.text == "(" {
			open = append(open, i)
		} else if last := len(open) - 1; t.text == ")" && last >= 0 {
			p.closes[open[last]], open = i, open[:last]
		}
	}
}

// nest counts one more level, until the function that it returns is called.
func (p *parser) nest() (leave func()) {
	outer := p.depth
	p.deepen()
	return func() { p.depth = outer }
}

func (p *parser) deepen() {
	if p.depth++; p.depth > MaxDepth {
		fail(p.here(), "the code is nested more than %d deep", MaxDepth)
	}
}

func (p *parser) token(i int) token { return p.tokens[min(i, len(p.tokens)-1)] }

func (p *parser) peek(ahead int) token { return p.token(p.next + ahead) }

func (p *parser) here() Pos { return p.peek(0).at }

func (p *parser) take() token {
	t := p.peek(0)
	if t.kind == endOfFile {
		p.expected("")
	}
	p.next++
	return t
}

func (p *parser) sees(texts ...string) bool { return slices.Contains(texts, p.peek(0).text) }

func (p *parser) accept(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.next++
	return true
}

// expected fails just after the last token, which is where javac points too.
func (p *parser) expected(what string) {
	at := p.token(max(p.next-1, 0)).after
	if p.peek(0).kind == endOfFile {
		fail(at, "reached end of file while parsing; a } or a ; is missing")
	}
	fail(at, "%s expected", what)
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

func (p *parser) name() string {
	if p.peek(0).kind != identifier {
		p.expected("<identifier>")
	}
	return p.take().text
}

func (p *parser) dottedName() string {
	words := []string{p.name()}
	for p.sees(".") && (p.peek(1).kind == identifier || p.peek(1).text == "*") {
		p.next++
		words = append(words, p.take().text)
	}
	return strings.Join(words, ".")
}

// separated reads one item or more.
func separated[T any](p *parser, separator string, item func() T) []T {
	items := []T{item()}
	for p.accept(separator) {
		items = append(items, item())
	}
	return items
}

// parenthesized reads any number of items, with commas between them.
func parenthesized[T any](p *parser, item func() T) (items []T) {
	if p.expect("("); !p.sees(")") {
		items = separated(p, ",", item)
	}
	if !p.accept(")") {
		p.expected("')' or ','")
	}
	return items
}

// pastAnnotations is the index of the first token from i on that belongs to no annotation.
func (p *parser) pastAnnotations(i int) int {
	for p.token(i).text == "@" && p.token(i+1).kind == identifier {
		for i += 2; p.token(i).text == "." && p.token(i+1).kind == identifier; {
			i += 2
		}
		if closing, opens := p.closes[i]; opens {
			i = closing + 1
		}
	}
	return i
}

func (p *parser) skipAnnotations() { p.next = p.pastAnnotations(p.next) }

var modifiers = map[string]Modifiers{
	"public": Public, "protected": Protected, "private": Private, "static": Static, "final": Final, "abstract": Abstract,
	"native": Native, "synchronized": Synchronized, "volatile": Volatile, "transient": 0, "strictfp": 0, "default": 0,
}

func (p *parser) modifiers() (all Modifiers) {
	for {
		p.skipAnnotations()
		switch m, isModifier := modifiers[p.peek(0).text]; {
		case isModifier:
			all |= m
			p.next++
		case p.sees("sealed") && (p.peek(1).kind == keyword || p.peek(1).text == "@"):
			p.next++
		case p.sees("non") && p.peek(1).text == "-" && p.peek(2).text == "sealed":
			p.next += 3
		default:
			return all
		}
	}
}
