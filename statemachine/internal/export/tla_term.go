package export

import (
	"fmt"
	"slices"
	"strings"

	"example.com/threadlife/internal/ir"
	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// TLC refuses to compare a boolean with a number. Where one cell or one comparison can have both,
// the booleans are coded: they are the model values true and false.

const (
	tlaTrue  = "TRUE"
	tlaFalse = "FALSE"
	tlaWidth = 80
)

func mixes(values []spec.Value) bool {
	return slices.ContainsFunc(values, isBoolean) && slices.ContainsFunc(values, isNumber)
}

func isCoded(v *flat.Cell) bool { return mixes(v.Domain) }

// hang indents every line but the first. TLA+ reads the structure of a list from its columns.
func hang(columns int, text string) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", columns))
}

// wrap breaks a comment after any word, and anything else after a comma.
func wrap(text, indent string) string {
	mark := ", "
	if strings.HasPrefix(text, `\*`) {
		mark = " "
	}
	var lines []string
	line := ""
	for piece := range strings.SplitAfterSeq(text, mark) {
		if line != "" && len(line)+len(piece) > tlaWidth {
			lines, line = append(lines, strings.TrimRight(line, " ")), indent
		}
		line += piece
	}
	return strings.Join(append(lines, line), "\n")
}

// list is a conjunction or a disjunction, with a bullet before each item.
func list(bullet string, items []string) string {
	neutral, decisive := tlaTrue, tlaFalse
	if bullet == `\/` {
		neutral, decisive = decisive, neutral
	}
	switch items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == neutral }); {
	case slices.Contains(items, decisive):
		return decisive
	case len(items) == 0:
		return neutral
	case len(items) == 1:
		return items[0]
	}
	return strings.Join(set.Names(items, func(item string) string { return bullet + " " + hang(len(bullet)+1, item) }), "\n")
}

func negate(formula string) string {
	if opposite := map[string]string{tlaTrue: tlaFalse, tlaFalse: tlaTrue}[formula]; opposite != "" {
		return opposite
	}
	return "~(" + hang(2, formula) + ")"
}

func member(name string, values []string) string {
	if len(values) == 1 {
		return name + " = " + values[0]
	}
	return wrap(name+` \in {`+strings.Join(values, ", ")+"}", "    ")
}

func (w *tla) symbol(v spec.Value) string {
	name := w.ids.of("symbol", strings.Replace(string(v), ir.ObjectMark, "the ", 1))
	w.symbols = set.Add(w.symbols, name)
	return name
}

func (w *tla) read(v *flat.Cell) string {
	variable, field := w.place(v)
	return strings.TrimSuffix(variable+"."+field, ".")
}

// value spells a term so that it can stand beside any operator.
func (w *tla) value(t *flat.Term, coded bool) string {
	switch n, number := t.Value.Int(); {
	case number && n < 0:
		return "(" + string(t.Value) + ")"
	case number:
		return string(t.Value)
	case isBoolean(t.Value) && !coded:
		return strings.ToUpper(string(t.Value))
	case t.IsConstant():
		return w.symbol(t.Value)
	}
	switch t.Op {
	case spec.Name:
		if name := w.read(t.Cell); coded && !isCoded(t.Cell) && slices.ContainsFunc(t.Cell.Domain, isBoolean) {
			return fmt.Sprintf("(CASE %s = TRUE -> %s [] %[1]s = FALSE -> %[3]s [] OTHER -> %[1]s)", name, w.symbol(spec.True), w.symbol(spec.False))
		}
		return w.read(t.Cell)
	case spec.Byte:
		return w.number(t.Args[0])
	case spec.Plus, spec.Minus:
		if t.Op == spec.Plus && t.Args[0].Value == spec.Int(0) {
			return w.number(t.Args[1])
		}
		return fmt.Sprintf("(%s %s %s)", w.number(t.Args[0]), t.Op, w.number(t.Args[1]))
	case spec.Choose:
		return fmt.Sprintf("(IF %s THEN %s ELSE %s)", w.test(t.Args[0]), w.value(t.Args[1], coded), w.value(t.Args[2], coded))
	default:
		if coded {
			return fmt.Sprintf("(IF %s THEN %s ELSE %s)", w.test(t), w.symbol(spec.True), w.symbol(spec.False))
		}
		return "(" + w.test(t) + ")"
	}
}

// number spells a term for a sum, in which anything else counts as 0.
func (w *tla) number(t *flat.Term) string {
	if set.All(t.Values(), isNumber) {
		return w.value(t, true)
	}
	return fmt.Sprintf(`(IF %s \in Int THEN %[1]s ELSE 0)`, w.value(t, true))
}

func (w *tla) conjuncts(t *flat.Term) []string {
	return set.Names(flat.Simplify(t).Operands(spec.And, nil), w.test)
}

// operand is a test that can stand beside /\ and \/.
func (w *tla) operand(t *flat.Term) string {
	text := w.test(t)
	if strings.Contains(text, `/\`) || strings.Contains(text, `\/`) {
		return "(" + text + ")"
	}
	return text
}

var tlaOperators = map[spec.Operator]string{spec.And: `/\`, spec.Or: `\/`, spec.Equal: "=", spec.NotEqual: "#"}

// test spells, on one line, that a term is true.
func (w *tla) test(t *flat.Term) string {
	t = flat.Simplify(t)
	if v, pass, fail := cases(w.Machine, t); v != nil && !slices.ContainsFunc(v.Domain, isNumber) {
		return w.byCases(v, pass, fail)
	}
	switch t.Op {
	case spec.Literal:
		return strings.ToUpper(string(spec.Bool(t.IsTrue())))
	case spec.Not:
		if inner := t.Args[0]; inner.Op == spec.Not {
			return w.test(inner.Args[0])
		} else if inner.Op == spec.Equal {
			return w.test(flat.Apply(spec.NotEqual, inner.Args...))
		}
		return negate(w.test(t.Args[0]))
	case spec.And, spec.Or:
		return strings.Join(set.Names(t.Operands(t.Op, nil), w.operand), " "+tlaOperators[t.Op]+" ")
	case spec.Choose:
		return fmt.Sprintf("(IF %s THEN %s ELSE %s)", w.test(t.Args[0]), w.test(t.Args[1]), w.test(t.Args[2]))
	case spec.Name, spec.Byte, spec.Plus, spec.Minus:
		return w.test(flat.Truth(t))
	case spec.Equal, spec.NotEqual:
		coded := mixes(slices.Concat(t.Args[0].Values(), t.Args[1].Values())) || slices.ContainsFunc(t.Cells(nil), isCoded)
		return w.value(t.Args[0], coded) + " " + tlaOperators[t.Op] + " " + w.value(t.Args[1], coded)
	default:
		text := w.value(t.Args[0], true) + " " + t.Op.String() + " " + w.value(t.Args[1], true)
		for _, side := range t.Args {
			if !set.All(side.Values(), isNumber) {
				text = w.value(side, true) + ` \in Int /\ ` + text
			}
		}
		return text
	}
}

func (w *tla) byCases(v *flat.Cell, pass, fail []spec.Value) string {
	listed, one, several := pass, " = ", ` \in `
	switch {
	case len(pass) == 0 || len(fail) == 0:
		return strings.ToUpper(string(spec.Bool(len(fail) == 0)))
	case set.All(v.Domain, isBoolean):
		return map[spec.Value]string{spec.False: "~"}[pass[0]] + w.read(v)
	case len(fail) < len(pass):
		listed, one, several = fail, " # ", ` \notin `
	}
	values := set.Names(listed, func(value spec.Value) string { return w.value(flat.Constant(value), false) })
	if len(values) == 1 {
		return w.read(v) + one + values[0]
	}
	return w.read(v) + several + "{" + strings.Join(values, ", ") + "}"
}
