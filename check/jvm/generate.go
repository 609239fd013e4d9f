package jvm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/threadlife/spec"
)

// generator writes a scenario as a Java class. A traced class records its calls and
// passes a gate before each step; a plain one only varies its timing.
type generator struct {
	*spec.Scenario
	traced, exits bool
	// release is that of the JDK, or 0 for a class that any JDK must be able to compile.
	release int
	java    map[string]string

	// gates names the gate of each statement that has one, and exitGates that at the end of each synchronized block.
	gates, exitGates map[*spec.Statement]string
	// calls has the call that is recorded under a gate's name.
	calls map[string]spec.Call

	strings.Builder
	depth int
}

func newGenerator(s *spec.Scenario) *generator {
	return &generator{
		Scenario: s, exits: s.MayExit(), java: identifiers(s),
		gates: map[*spec.Statement]string{}, exitGates: map[*spec.Statement]string{}, calls: map[string]spec.Call{},
	}
}

// line writes a line, and indents by its braces.
func (g *generator) line(format string, args ...any) {
	if strings.HasPrefix(format, "}") {
		g.depth--
	}
	if format != "" {
		fmt.Fprintf(g, strings.Repeat("    ", g.depth)+format, args...)
	}
	g.WriteByte('\n')
	if strings.HasSuffix(format, "{") {
		g.depth++
	}
}

// members writes the fields and methods of the class.
func (g *generator) members() {
	if g.exits {
		g.line("{ exits = true; }")
	}
	for _, t := range g.Threads {
		g.declare(t)
	}
	for _, name := range g.Locks {
		g.line("final Object %s = new Object();", g.java[name])
	}
	for _, v := range g.Variables {
		g.line("volatile %s %s = %s;", literal(v.Initial).is, g.java[v.Name], v.Initial)
	}
	for _, name := range g.Registers {
		g.line(`Object %s = "none";`, g.java[name])
	}
	for _, t := range g.Threads {
		g.method("run$"+g.java[t.Name], &t.Body)
		g.method("handle$"+g.java[t.Name], t.Handler)
	}
	g.sharedHandler("groupHandler", g.GroupHandler)
	g.sharedHandler("defaultHandler", g.DefaultHandler)

	var values []string
	for _, e := range g.Observables() {
		values = append(values, g.expr(e).code)
	}
	g.line("")
	g.line("@Override Object[] outcome() { return new Object[] {%s}; }", strings.Join(values, ", "))
}

func (g *generator) sharedHandler(field string, b *spec.Block) {
	if b != nil {
		g.method(field, b)
		g.line("{ %[1]s = this::%[1]s; }", field)
	}
}

func (g *generator) declare(t *spec.Thread) {
	traits := []string{"Role." + strings.ToUpper(string(t.Kind))}
	for trait, has := range map[string]bool{
		"DAEMON": t.Daemon, "HOOK": t.Hook, "SERVICE": t.Service, "DEFERRED": t.Deferred, "VIA_JVMTI": t.ViaJVMTI,
		"SPURIOUS_FAULT": t.SpuriousFault, "ATTACH_FAULT": t.AttachFault && g.traced,
		"WATCHED":     t.SpuriousFault && g.makes(spec.Call{Op: spec.OpGetState, Target: t.Name}),
		"DESTROYS_VM": t.Destroys(), "JOINED": t.Joined,
	} {
		if has {
			traits = append(traits, "Role."+trait)
		}
	}
	slices.Sort(traits[1:])
	name, handler := g.java[t.Name], ""
	if t.Handler != nil {
		handler = ", this::handle$" + name
	}
	role := fmt.Sprintf(`declare("%[1]s", %s, this::run$%[1]s%[3]s)`, name, strings.Join(traits, " | "), handler)
	if t.Hidden() {
		g.line("final Role %s = %s;", name, role)
	} else {
		g.line("final Thread %s = %s.thread;", name, role)
	}
}

func (g *generator) makes(c spec.Call) (found bool) {
	g.Walk(func(st *spec.Statement) { found = found || st.Call == c })
	return found
}

func (g *generator) method(name string, b *spec.Block) {
	if b == nil {
		return
	}
	g.line("")
	g.line("void %s() {", name)
	if g.traced {
		g.line("Call $call = null;")
	}
	var temporaries []string
	b.Walk(func(st *spec.Statement) {
		if spec.IsTemporary(st.Dest) && !slices.Contains(temporaries, st.Dest) {
			temporaries = append(temporaries, st.Dest)
			g.line(`Object %s = "none";`, st.Dest)
		}
	})
	g.block(*b)
	g.line("}")
}

func (g *generator) block(b spec.Block) {
	for i := range b {
		switch st := &b[i]; st.Kind {
		case spec.Invoke:
			g.invoke(st)
		case spec.Assign:
			g.pace(st)
			g.assign(st.Dest, g.expr(st.Expr))
		case spec.If:
			g.pace(st)
			g.line("if (%s) {", g.expr(st.Expr).as(boolean).code)
			if g.block(st.Body); len(st.Else) > 0 {
				g.line("} else {")
				g.block(st.Else)
			}
			g.line("}")
		case spec.While:
			g.line("while (true) {")
			g.block(st.Before)
			g.pace(st)
			g.line("if (!%s) break;", g.expr(st.Expr).as(boolean).operand())
			g.block(st.Body)
			g.line("}")
		case spec.Synchronized:
			g.synchronized(st)
		case spec.Throw:
			g.line("fail();")
		}
	}
}

// gate numbers a statement's gate. Plan.java knows that of a monitor by its suffix.
func (g *generator) gate(gates map[*spec.Statement]string, st *spec.Statement, c spec.Call) string {
	name := strconv.Itoa(len(g.calls))
	if st.Kind == spec.Synchronized {
		name += "m"
	}
	gates[st], g.calls[name] = name, c
	return name
}

// pace comes before a statement that is no call. One that touches no variable needs none.
func (g *generator) pace(st *spec.Statement) {
	shared := g.Variable(st.Dest) != nil
	st.Expr.Walk(func(e *spec.Expr) { shared = shared || g.Variable(e.Name) != nil })
	switch {
	case shared && g.traced:
		g.line(`gate("%s");`, g.gate(g.gates, st, spec.Call{}))
	case shared:
		g.line("jitter();")
	}
}

func (g *generator) assign(dest string, value term) {
	if g.exits && g.Variable(dest) != nil {
		g.line("beginWrite(); try { %s } finally { endWrite(); }", g.assignment(dest, value))
	} else {
		g.line("%s", g.assignment(dest, value))
	}
}

func (g *generator) assignment(dest string, value term) string {
	to := g.name(dest)
	code := value.as(to.is).code
	if g.exits && !spec.IsTemporary(dest) {
		code = fmt.Sprintf(`tell("%s", %s)`, to.code, code)
	}
	return to.code + " = " + code + ";"
}

func (g *generator) synchronized(st *spec.Statement) {
	monitor, when := g.java[st.Call.Target], ""
	if t := g.Thread(st.Call.Target); t != nil && t.Hidden() {
		monitor, when = monitor+".monitor()", "if ("+monitor+".find()) "
	}
	if !g.traced {
		g.line("jitter();")
		g.line("synchronized (%s) {", monitor)
		g.block(st.Body)
		g.line("}")
		return
	}
	exit := g.gate(g.exitGates, st, spec.Call{Op: spec.OpMonitorExit, Target: st.Call.Target})
	g.line(`%s$call = call("%s");`, when, g.gate(g.gates, st, st.Call))
	g.line("try {")
	g.line("synchronized (%s) {", monitor)
	g.line("try {")
	g.line(`%send($call, "ok");`, when)
	g.block(st.Body)
	g.line(`} finally { %s$call = call("%s"); }`, when, exit)
	g.line("}")
	g.line(`} finally { %sexited($call, "%s"); }`, when, exit)
}

// trace writes the class that Runner runs.
func (g *generator) trace(class string, release int) string {
	g.traced, g.release = true, release
	g.line("import java.util.concurrent.locks.LockSupport;")
	g.line("")
	g.line("final class %s extends Traced {", class)
	g.members()
	g.line("}")
	return g.String()
}
