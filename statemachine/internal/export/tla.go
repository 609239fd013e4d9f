package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/internal/flat"
)

// Module is a TLA+ module with its configuration for TLC.
type Module struct{ Name, Text, Config string }

// tla writes a module. Each object is a record, so that t.started reads as it does in the protocol.
type tla struct {
	*flat.Machine
	// A record's fields have names of their own.
	ids, fields *identifiers
	// variables has the module's variables but for pc, and cells has the cells of each.
	variables []string
	cells     map[string][]*flat.Cell
	labels    map[*flat.Node]string
	symbols   []string
	body      strings.Builder
}

const tlaWords = `ASSUME ASSUMPTION AXIOM BOOLEAN CASE CHOOSE CONSTANT CONSTANTS DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE IF IN
	INSTANCE LET LOCAL MODULE OTHER STRING SUBSET THEN THEOREM TRUE UNCHANGED UNION VARIABLE VARIABLES WITH RECURSIVE LAMBDA
	ACTION BY COROLLARY DEF DEFINE DEFS HAVE HIDE LEMMA NEW OBVIOUS OMITTED ONLY PICK PROOF PROPOSITION PROVE QED STATE SUFFICES
	TAKE TEMPORAL USE WITNESS Int Nat Print PrintT Assert JavaTime TLCGet TLCSet Permutations SortSeq RandomElement Any ToString
	TLCEval Integers Naturals Sequences FiniteSets TLC INIT NEXT VIEW SYMMETRY SPECIFICATION INVARIANT INVARIANTS PROPERTY PROPERTIES
	CONSTRAINT CONSTRAINTS ACTION_CONSTRAINT ACTION_CONSTRAINTS POSTCONDITION POSTCONDITIONS ALIAS CHECK_DEADLOCK
	pc vars Init Next Fairness Spec Running AtRest Ended Breaking Termination Witnessing Witnessed Seen register worker`

// TLA writes a module that has exactly the states of an unreduced search. mayLoop says whether a
// run could return to a state.
func TLA(m *flat.Machine, mayLoop bool) (_ Module, err error) {
	defer flat.Recover(&err, func() string { return m.Program.Title })
	w := &tla{Machine: m, ids: newIdentifiers(tlaWords), fields: newIdentifiers(tlaWords), cells: map[string][]*flat.Cell{}, labels: map[*flat.Node]string{}}
	name := w.ids.of("module", m.Program.Title+" "+string(m.Program.Name))
	w.declare()
	w.initial()
	var fairness []string
	for _, p := range m.Processes {
		fairness = append(fairness, w.process(p)...)
	}
	w.section("The whole system")
	w.define("Next", "", list(`\/`, set.Names(m.Processes, func(p *flat.Process) string { return w.named(p, "Next") })))
	w.define("Fairness", "A thread that can move does, unless only by a fault. One that finds its lock free again and "+
		"again gets it. Nothing is put off for ever.", list(`/\`, fairness))
	w.define("Spec", "", `Init /\ [][Next]_vars /\ Fairness`)
	checks := w.promises(mayLoop)

	var text, config strings.Builder
	fmt.Fprintf(&text, "---- MODULE %s ----\n\\* %s on %s, exported by threadlife. Memory is sequentially consistent.\n",
		name, comment(m.Program.Title), comment(string(m.Program.Name)))
	for _, mutation := range m.Program.Mutations {
		fmt.Fprintf(&text, "\\* Mutated by %s.\n", comment(string(mutation)))
	}
	text.WriteString("EXTENDS Integers, TLC\n\n")
	config.WriteString("\\* Exported by threadlife.\nSPECIFICATION Spec\n\\* A run may end, so a deadlock is found by an invariant.\nCHECK_DEADLOCK FALSE\n")
	if slices.Sort(w.symbols); w.symbols != nil {
		fmt.Fprintf(&text, "\\* These are model values, which TLC can compare with numbers and booleans.\n%s\n\n", wrap("CONSTANTS "+strings.Join(w.symbols, ", "), "    "))
		config.WriteString("CONSTANTS\n")
	}
	for _, symbol := range w.symbols {
		fmt.Fprintf(&config, "    %s = %[1]s\n", symbol)
	}
	return Module{name, text.String() + w.body.String() + "====\n", config.String() + checks}, nil
}

func (w *tla) named(p *flat.Process, what string) string {
	return w.ids.of("of "+p.Name, p.Name+" "+what)
}

func (w *tla) section(title string) { fmt.Fprintf(&w.body, "----\n\\* %s\n\n", title) }

func (w *tla) define(name, doc, formula string) {
	if doc != "" {
		w.body.WriteString(wrap(`\* `+comment(doc), `\* `) + "\n")
	}
	if strings.Contains(formula, "\n") || len(name)+len(formula) > tlaWidth {
		fmt.Fprintf(&w.body, "%s ==\n    %s\n\n", name, hang(4, formula))
	} else {
		fmt.Fprintf(&w.body, "%s == %s\n\n", name, formula)
	}
}

// place is a cell's variable, and its field in that if the variable is a record.
func (w *tla) place(v *flat.Cell) (variable, field string) {
	owner, rest, dotted := strings.Cut(v.Name, ".")
	if !dotted {
		return w.ids.of(fmt.Sprint("cell ", v.Role), owner), ""
	}
	return w.ids.of("object", owner), w.fields.of(fmt.Sprint("cell ", v.Role), rest)
}

func (w *tla) declare() {
	for _, v := range changing(w.Machine) {
		variable, _ := w.place(v)
		w.variables, w.cells[variable] = set.Add(w.variables, variable), append(w.cells[variable], v)
	}
	// A step that a thread can reach in several ways has a label for each.
	for _, p := range w.Processes {
		seen := map[string]int{}
		for _, n := range p.Nodes {
			name := "ended"
			if n.Line != nil {
				name = notInLabel.ReplaceAllString(string(n.Line.Name), "_")
			}
			if seen[name]++; seen[name] > 1 {
				name += fmt.Sprint(" #", seen[name])
			}
			w.labels[n] = `"` + name + `"`
		}
	}
	all := strings.Join(append([]string{"pc"}, w.variables...), ", ")
	fmt.Fprintf(&w.body, "\\* pc has the next step of each thread. A lock says only whether it is held.\n%s\n\n", wrap("VARIABLES "+all, "    "))
	w.define("vars", "", wrap("<<"+all+">>", "  "))
}

var notInLabel = regexp.MustCompile(`[^\w.-]+`)

func (w *tla) initial() {
	record := func(fields []string) string { return wrap("["+strings.Join(fields, ", ")+"]", " ") }
	parts := []string{"pc = " + hang(5, record(set.Names(w.Processes, func(p *flat.Process) string {
		return w.fields.of("thread", p.Name) + " |-> " + w.labels[p.Nodes[0]]
	})))}
	for _, variable := range w.variables {
		value := ""
		var fields []string
		for _, v := range w.cells[variable] {
			value = w.value(flat.Constant(v.Domain[0]), isCoded(v))
			if _, field := w.place(v); field != "" {
				fields = append(fields, field+" |-> "+value)
			}
		}
		if fields != nil {
			value = record(fields)
		}
		parts = append(parts, variable+" = "+hang(len(variable)+3, value))
	}
	w.define("Init", "", list(`/\`, parts))
}

func (w *tla) at(nodes ...*flat.Node) string {
	if len(nodes) == 0 {
		return tlaFalse
	}
	return member("pc."+w.fields.of("thread", nodes[0].Process.Name), set.Names(nodes, func(n *flat.Node) string { return w.labels[n] }))
}

// guard is what must hold, besides the thread's place, for a transition to be enabled.
func (w *tla) guard(t *flat.Transition) *flat.Term {
	return flat.And(flat.Not(flat.Read(w.Halted)), t.Guard)
}

// process writes a thread's actions, and returns its fairness.
func (w *tla) process(p *flat.Process) (fairness []string) {
	w.section("The steps of " + p.Name)
	var all, moves, acquires, late []string
	ways := map[string][]*flat.Transition{}
	spins := map[*flat.Node]*flat.Term{}
	for _, n := range p.Nodes {
		for _, t := range n.Out {
			name := w.named(p, strings.TrimSpace(string(n.Line.Name)+" "+string(t.Choice)))
			all, ways[name] = set.Add(all, name), append(ways[name], t)
			if !t.Optional() {
				moves = set.Add(moves, name)
			}
			if t.InTurn() {
				acquires = set.Add(acquires, name)
			}
			if t.Choice == spec.Late {
				late = set.Add(late, name)
			} else if t.To == n {
				spins[n] = flat.Or(cmp.Or(spins[n], flat.Never), changesNothing(t))
			}
		}
	}
	for _, name := range all {
		n := ways[name][0].From
		doc := strings.TrimPrefix(about(n)+": "+n.Line.Doc, ": ")
		if n.Line.Source != nil {
			doc = n.Line.Doc
		}
		w.define(name, doc, list(`\/`, set.Names(ways[name], w.action)))
	}
	group := func(what string, actions []string) string {
		w.define(w.named(p, what), "", list(`\/`, actions))
		return w.named(p, what)
	}
	fair := group("Next", all)
	if len(moves) < len(all) {
		fair = group("Moves", moves)
	}
	if fair = "WF_vars(" + fair + ")"; len(spins) > 0 {
		w.define(w.named(p, "Spins"), "The thread can take a step that changes nothing, which TLA+ cannot tell from standing still.",
			w.somewhere(p, func(n *flat.Node) *flat.Term { return cmp.Or(spins[n], flat.Never) }))
		fair += ` \/ []<>` + w.named(p, "Spins")
	}
	if fairness = []string{fair}; acquires != nil {
		fairness = append(fairness, "SF_vars("+group("Acquires", acquires)+")")
	}
	if late != nil {
		fairness = append(fairness, "<>[][~"+group("Late", late)+"]_vars")
	}
	return fairness
}

func changesNothing(t *flat.Transition) *flat.Term {
	same := t.Guard
	for _, a := range t.Assigns {
		same = flat.And(same, flat.Apply(spec.Equal, flat.Read(a.Cell), a.Value))
	}
	return same
}

// somewhere holds if a thread is at a place at which that place's condition holds.
func (w *tla) somewhere(p *flat.Process, condition func(*flat.Node) *flat.Term) string {
	var tests []string
	nodes := map[string][]*flat.Node{}
	for _, n := range p.Nodes {
		if test := w.operand(flat.And(flat.Not(flat.Read(w.Halted)), condition(n))); test != tlaFalse {
			tests, nodes[test] = set.Add(tests, test), append(nodes[test], n)
		}
	}
	return list(`\/`, set.Names(tests, func(test string) string { return list(`/\`, []string{w.at(nodes[test]...), test}) }))
}

// action is one way to take a step. A move that would break an invariant leads nowhere, as in the search.
func (w *tla) action(t *flat.Transition) string {
	parts := append([]string{w.at(t.From)}, w.conjuncts(w.guard(t))...)
	if t.From.Line.Source != nil {
		parts[0] += ` \* ` + about(t.From)
	}
	for _, c := range t.Checks {
		parts = append(parts, w.test(c.Holds)+` \* `+comment(string(w.Invariants[c.Invariant].Name)))
	}
	var unchanged []string
	for _, variable := range w.variables {
		var stores []string
		for _, v := range w.cells[variable] {
			if _, field := w.place(v); t.Written(v) != nil && field == "" {
				parts = append(parts, variable+"' = "+w.value(t.Written(v), isCoded(v) || v.Bounded))
			} else if t.Written(v) != nil {
				stores = append(stores, "!."+field+" = "+w.value(t.Written(v), isCoded(v) || v.Bounded))
			}
		}
		if stores != nil {
			parts = append(parts, wrap(fmt.Sprintf("%s' = [%[1]s EXCEPT %s]", variable, strings.Join(stores, ", ")), "    "))
		} else if !t.WritesAny(w.cells[variable]) {
			unchanged = append(unchanged, variable)
		}
	}
	parts = append(parts, fmt.Sprintf("pc' = [pc EXCEPT !.%s = %s]", w.fields.of("thread", t.From.Process.Name), w.labels[t.To]))
	if unchanged != nil {
		parts = append(parts, wrap("UNCHANGED <<"+strings.Join(unchanged, ", ")+">>", "    "))
	}
	return list(`/\`, parts)
}
