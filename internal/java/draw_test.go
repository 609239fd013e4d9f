package java_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"example.com/threadlife/internal/java"
)

// grammar has the ways to write each kind of thing. A name in angle brackets stands for another kind.
// The first ways of a kind, up to an empty one, name no kind that could lead back to it.
type grammar map[string][]string

var placeholder = regexp.MustCompile(`<([a-z]+)>`)

func (g grammar) draw(random *rand.Rand, kind string, depth int) string {
	ways := g[kind]
	for i, way := range ways {
		if way == "" && depth <= 0 {
			ways = ways[:i]
			break
		}
	}
	way := ""
	for way == "" {
		way = ways[random.IntN(len(ways))]
	}
	return g.fill(random, strings.ReplaceAll(way, "#", fmt.Sprint("v", depth+9)), depth-1)
}

func (g grammar) fill(random *rand.Rand, text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string { return g.draw(random, name[1:len(name)-1], depth) })
}

var sequential = grammar{
	"int": {
		"i", "j", "field", "0", "1", "-3", "31", "2147483647", "box", "cells[1]", "s.length()", "",
		"(<int> <op> <int>)", "(<int> <op> <char>)", "(<int> <shift> <long>)", "(int) <long>", "(- <int>)", "(~<int>)", "(<bool> ? <int> : <int>)",
		"i++", "--j", "(i <op>= <long>)", "(field = <int>)", "(box += <int>)", "cells[<int> & 3]", "(cells[<int> & 1] <op>= <int>)", "trace(<int>)",
		"Math.abs(<int>)", "Math.floorMod(<int>, <int>)", "Math.max(<int>, <int>)", "Math.addExact(<int>, <int>)", "<text>.indexOf(<text>)",
		"<text>.compareTo(<text>)", "<text>.hashCode()", "shape(<bool>).area(<int>)", "apply(# -> # <op> field, <int>)",
	},
	"long": {
		"n", "5L", "-1L", "Long.MIN_VALUE", "4294967297L", "",
		"(<long> <op> <long>)", "(<int> <op> <long>)", "(<long> <shift> <int>)", "(long) <int>", "(n <shift>= <int>)", "n--", "(<bool> ? <int> : <long>)",
		"Math.floorDiv(<long>, <long>)", "Math.multiplyExact(<long>, <long>)", "Math.subtractExact(<long>, <long>)", "Long.parseLong(\"\" + <any>)",
	},
	"char": {"c", "'a'", "'\\t'", "", "(char) (<int> & 127)", "(<bool> ? c : 'z')", "<text>.charAt(<int> & 3)"},
	"bool": {
		"b", "true", "false", "",
		"(<int> <test> <int>)", "(<long> <test> <int>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(<bool> ^ <bool>)", "(!<bool>)", "(b &= <bool>)",
		"<text>.equals(<text>)", "(box == (Integer) <atom>)", "((Object) (<any>) instanceof Integer)",
	},
	"atom":  {"i", "box", "127", "128"},
	"text":  {"s", `"ab"`, `""`, "", "(<text> + <any>)", "(<any> + <text>)", "(s += <any>)", "<text>.substring(<int> & 1)", "String.valueOf(<any>)", "<text>.replace(<text>, s)", "which(<any>)"},
	"any":   {"<int>", "<long>", "<char>", "<bool>", "<text>"},
	"op":    {"+", "-", "*", "/", "%", "&", "|", "^"},
	"shift": {"<<", ">>", ">>>"},
	"test":  {"< ", "<=", "==", "!=", ">", ">="},
	"statement": {
		"System.out.println(<any>);", "i = <int>;", "n += <long>;", "c = <char>;", "box++;", "if (<bool>) return;", "",
		"if (<bool>) { <statement> } else { <statement> }",
		"for (int # = 0; # < 3; #++) { <statement> if (<bool>) continue; <statement> if (<bool>) break; }",
		"switch (<int> & 3) { case 0: <statement> case 1: <statement> break; default: <statement> }",
		"try { <statement> <statement> } catch (ArithmeticException | IndexOutOfBoundsException #) { <statement> } finally { <statement> }",
		"#: for (int #e : cells) { try { if (<bool>) continue #; <statement> } finally { if (<bool>) break #; } }",
		"synchronized (cells) { <statement> if (<bool>) throw new IllegalStateException(); }",
	},
}

const sequentialFrame = `public class %s {
    static int field = 2;
    interface Shape { default int area(int n) { return n + 1; } }
    static Shape shape(boolean square) { return !square ? new Shape() {} : new Shape() { public int area(int n) { return n * Shape.super.area(n); } }; }
    static int trace(int n) { System.out.print("<" + n + ">"); return n; }
    static int apply(java.util.function.IntUnaryOperator f, int n) { return f.applyAsInt(n); }
    static String which(long n) { return "long"; }
    static String which(Object o) { return "object"; }
    public static void main(String[] args) {
%s    }
}
`

const sequentialPart = `        try {
            ((Runnable) () -> {
                int i = field, j = -7; long n = 1L << 40; char c = 'x'; boolean b = true; String s = "text"; Integer box = 126; int[] cells = {3, 4, 5};
                try { <statement> <statement> } finally { System.out.println(i + " " + j + " " + n + c + b + s + box + cells[0] + cells[1]); }
            }).run();
        } catch (RuntimeException e) { System.out.println(e.getClass().getSimpleName()); }
`

func drawSequential(seed int) *java.Program {
	name, random := fmt.Sprint("Sequential", seed), rand.New(rand.NewPCG(uint64(seed), 1))
	return drawn(name, fmt.Sprintf(sequentialFrame, name, sequential.fill(random, strings.Repeat(sequentialPart, 4), 4)))
}

func drawn(name, source string) *java.Program {
	p, err := java.Read(name+java.Extension, strings.NewReader(source))
	if err != nil {
		panic(fmt.Sprint(err, "\n", source))
	}
	return p
}

// family is the calls of one class of the library. Each is an expression, or else a block that may return.
type family struct {
	name, fields string
	// calls never block for ever, and blocking do so only until an interrupt.
	calls, blocking []string
	// last is what main prints at the end.
	last    string
	release int
}

var values = grammar{"n": {"0", "1", "2"}, "b": {"true", "false"}, "t": {"0, TimeUnit.SECONDS", "300, TimeUnit.MICROSECONDS"}}

const concurrentFrame = `import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class %s {
    static %s;
    static final String[] seen = {"", "", ""};
    static void note(int me, Callable<Object> call) throws InterruptedException {
        try { seen[me] += call.call() + " "; }
        catch (InterruptedException e) { throw e; }
        catch (Exception e) { seen[me] += e.getClass().getSimpleName() + " "; }
    }
%s    public static void main(String[] args) throws Exception {
        %s
        System.out.println(seen[0] + "| " + seen[1] + "| " + seen[2] + "| " + %s);
    }
}
`

// draw makes a program in which main and some other threads make the family's calls. It always ends.
func (f family) draw(seed, others int) *java.Program {
	name, random := fmt.Sprint(f.name, seed, "With", others), rand.New(rand.NewPCG(uint64(seed), uint64(others)))
	interrupts := others > 0 && f.blocking != nil && random.IntN(2) == 0
	var parts, starts, ends strings.Builder
	for me := range others + 1 {
		menu := f.calls
		if me > 0 && interrupts {
			menu = slices.Concat(f.blocking, []string{menu[random.IntN(len(menu))]})
			fmt.Fprintf(&ends, "t%d.interrupt(); ", me)
		}
		fmt.Fprintf(&parts, "    static void part%d() {\n        try {\n", me)
		for range []int{16, 2 + random.IntN(2), 1 + random.IntN(2)}[others] {
			fmt.Fprintf(&parts, "            note(%d, () -> %s);\n", me, values.fill(random, menu[random.IntN(len(menu))], 1))
		}
		fmt.Fprintf(&parts, "        } catch (InterruptedException e) { seen[%d] += \"interrupted\"; }\n    }\n", me)
		if me > 0 {
			fmt.Fprintf(&starts, "Thread t%[1]d = new Thread(() -> part%[1]d()); t%[1]d.start(); ", me)
		}
	}
	for me := range others {
		fmt.Fprintf(&ends, "t%d.join(); ", me+1)
	}
	return drawn(name, fmt.Sprintf(concurrentFrame, name, values.fill(random, f.fields, 1), &parts, starts.String()+"part0(); "+ends.String(), f.last))
}
