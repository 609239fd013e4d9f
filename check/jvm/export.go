package jvm

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/threadlife/spec"
)

// Export writes a scenario as one Java file that needs nothing but a JDK, and a C compiler if a
// thread attaches. The program counts outcomes and judges the claims that are made for the VM.
// Its header says how to build and run it.
func Export(w io.Writer, s *spec.Scenario, vm spec.VM) error {
	if _, err := spec.ParseVM(string(vm)); err != nil {
		return err
	}
	if has(s, spec.Virtual) && vm.Release() < 21 {
		return fmt.Errorf("%s on %s: %w", s.Name, vm, ErrUnsupported)
	}
	g := newGenerator(s)
	native := has(s, spec.Attached) || g.daemonDestroys()
	parts := []string{"Reproducer.java", "Scenario.java", "Role.java", "Worker.java"}
	if native {
		parts = append(parts, "Native.java")
	}
	imports, classes := []string{"import java.util.concurrent.locks.LockSupport;\n"}, ""
	for _, part := range parts {
		classes += "\n"
		head, class, _ := strings.Cut(harnessFile(part), ";\n\n")
		imports, classes = slices.AppendSeq(imports, strings.Lines(head+";\n")), classes+class
	}
	slices.Sort(imports)

	g.header(vm, native)
	g.WriteString("\n" + strings.Join(slices.Compact(imports), "") + "\n")
	g.line("public final class Repro extends Scenario {")
	g.members()
	g.main(vm, native)
	g.line("}")
	g.line("")
	g.line("// The rest is the same for every scenario.")
	g.WriteString(classes)
	if native {
		g.line("")
		for line := range strings.Lines(harnessFile("native.c")) {
			g.WriteString("//C" + line)
		}
	}
	_, err := io.WriteString(w, g.String())
	return err
}

func has(s *spec.Scenario, kind spec.Kind) bool {
	return slices.ContainsFunc(s.Threads, func(t *spec.Thread) bool { return t.Kind == kind })
}

func (g *generator) daemonDestroys() bool {
	return slices.ContainsFunc(g.Threads, func(t *spec.Thread) bool { return t.Daemon && t.Destroys() })
}

func (g *generator) header(vm spec.VM, native bool) {
	g.line("// The scenario %s, written as Java by threadlife, with its claims for %s:", inert(g.Name), vm)
	g.line("//")
	for line := range strings.Lines(g.Source) {
		g.line("%s", strings.TrimRight("//     "+inert(line), " "))
	}
	g.line("//")
	g.line("// Save this file as Repro.java, and run:")
	g.line("//")
	if native {
		g.line(`//     sed -n 's|^//C||p' Repro.java > native.c`)
		g.line(`//     cc -shared -fPIC -pthread -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o librepro.so native.c -ldl`)
	}
	g.line(`//     "$JAVA_HOME/bin/javac" Repro.java`)
	flags := ""
	if slices.ContainsFunc(g.Threads, func(t *spec.Thread) bool { return t.CreateFault }) {
		flags = "-XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED "
	}
	if has(g.Scenario, spec.Virtual) {
		flags += strings.Join(schedulerOptions(g.Scenario), " ") + " "
	}
	g.line(`//     "$JAVA_HOME/bin/java" %s-cp . Repro`, flags)
	g.line("//")
	if g.exits {
		g.line("// The scenario may end the VM, so this is one trial. It prints each assignment; the last ones are the outcome.")
	} else {
		g.line("// It runs trials for 10 seconds, or as many as its argument says, and counts their outcomes.")
		g.line("// It exits with 1 if a trial hangs or refutes a claim. A narrow window needs two idle cores.")
	}
	if slices.ContainsFunc(g.Threads, func(t *spec.Thread) bool { return t.AttachFault || t.CreateFault && t.Kind == spec.Virtual }) {
		g.line("// To fail an attach or the start of a virtual thread takes an agent, so here neither fails.")
	}
}

func (g *generator) main(vm spec.VM, native bool) {
	var names, claims, settled []string
	for _, e := range g.Observables() {
		names = append(names, quote(e.String()))
	}
	for _, c := range g.ClaimsOn(vm) {
		if !c.OnFinalStates() || g.exits {
			continue
		}
		holds := g.expr(c.Expr).as(boolean)
		if claims = append(claims, quote(c.Text)); c.Kind == spec.Always {
			holds.code = "!" + holds.operand()
		}
		settled = append(settled, holds.code)
	}
	g.list("@Override boolean[] claims() { return new boolean[] {", settled, "}; }")
	g.list("static final String[] CLAIMS = {", claims, "};")
	g.line("")
	g.line("public static void main(String[] args) throws InterruptedException {")
	if native {
		g.line(`Native.load("librepro.so");`)
	}
	if g.daemonDestroys() {
		g.line("Native.destroyAsDaemon();")
	}
	g.line("Reproducer.run(Repro::new, args, new String[] {%s}, CLAIMS);", strings.Join(names, ", "))
	g.line("}")
}

func (g *generator) list(open string, items []string, end string) {
	g.line("")
	g.line("%s", open)
	for _, item := range items {
		g.line("    %s,", item)
	}
	g.line("%s", end)
}
