package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/internal/set"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/statemachine/vms"
)

// eachPage runs a subtest on the README, on each page of the manual and on each of its tables.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Helper()
	pages, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	tables, _ := filepath.Glob(filepath.Join(checkout, "docs", "tables", "*.md"))
	for _, path := range slices.Concat(pages, tables, []string{filepath.Join(checkout, "README.md")}) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name, _ := filepath.Rel(checkout, path)
		t.Run(filepath.ToSlash(name), func(t *testing.T) { test(t, path, string(text)) })
	}
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$")

// A console block is run, and its output compared. A block with a file's name after its language
// is saved first. The commands of an sh block are slow or need a JDK, and only have their flags read.
func TestTheManualsCommandsDoAsShown(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		workspace(t, nil)
		if err := os.CopyFS("examples", os.DirFS(filepath.Join(checkout, "examples"))); err != nil {
			t.Fatal(err)
		}
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			switch language, file, body := block[1], block[2], block[3]; {
			case file != "":
				if err := os.WriteFile(file, []byte(body), 0o600); err != nil {
					t.Fatal(err)
				}
			case language == "console":
				runConsole(t, body)
			case language == "sh":
				readFlags(t, body)
			}
		}
	})
}

var command = regexp.MustCompile(`(?m)^(?:\$ )?(?:threadlife|go run \./cmd/threadlife) ([^#>|;\n]*)`)

func runConsole(t *testing.T, block string) {
	t.Helper()
	for _, entry := range strings.Split("\n"+block, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(entry, "\n")
		words := command.FindStringSubmatch(line)
		if words == nil {
			t.Fatalf("a console block may only run threadlife, not %q", line)
		}
		if _, out := threadlife(t.Context(), words[1]); !shownPattern(shown).MatchString(squeeze(out)) {
			t.Errorf("%s printed\n%s\nand the page shows\n%s", line, out, shown)
		}
	}
}

// squeeze drops blank lines and the widths of columns, which move whenever a row is added.
func squeeze(text string) (squeezed string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			squeezed += strings.Join(words, " ") + "\n"
		}
	}
	return squeezed
}

// shownPattern lets a line of three dots stand for any lines.
func shownPattern(shown string) *regexp.Regexp {
	pattern := `\A`
	for line := range strings.Lines(squeeze(shown)) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(pattern + `\z`)
}

func readFlags(t *testing.T, block string) {
	t.Helper()
	for _, words := range command.FindAllStringSubmatch(block, -1) {
		if code, out := threadlife(t.Context(), words[1]+" --help"); code != 0 {
			t.Errorf("threadlife %s: %s", words[1], out)
		}
	}
}

func TestShownOutputIsReallyCompared(t *testing.T) {
	const out = "first  line\n\nsecond\nthird\n"
	for shown, want := range map[string]bool{"first line\n...\n": true, "...\nthird\n": true, "first line\nthird\n": false, "...\nfourth\n...\n": false} {
		if shownPattern(shown).MatchString(squeeze(out)) != want {
			t.Errorf("%q: want %t", shown, want)
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^):]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, parts := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), cmp.Or(parts[1], filepath.Base(path))), parts[2]
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if anchor != "" && !slices.Contains(anchors(contents(t, target)), anchor) {
				t.Errorf("%s has no heading for #%s", target, anchor)
			}
		}
	})
}

// anchors spells a page's headings as GitHub does in a link.
func anchors(page string) (all []string) {
	for _, parts := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(parts[1]), ""), " ", "-"))
	}
	return all
}

var region = regexp.MustCompile(`(?s)(<!-- generated: (\w+) ?(.*?) -->\n).*?(<!-- end -->)`)

func TestGeneratedPartsOfTheManualAreFresh(t *testing.T) {
	generators := map[string]func(*testing.T, string) string{
		"diagram": diagram, "steps": steps, "fragments": fragments, "changes": changes, "invariants": invariants, "file": quoted,
	}
	eachPage(t, func(t *testing.T, path, text string) {
		testkit.Generated(t, path, region.ReplaceAllStringFunc(text, func(old string) string {
			parts := region.FindStringSubmatch(old)
			if generators[parts[2]] == nil {
				return old // another package's test keeps it
			}
			return parts[1] + generators[parts[2]](t, parts[3]) + parts[4]
		}))
	})
}

func diagram(t *testing.T, arguments string) string {
	code, out := threadlife(t.Context(), "export --to mermaid "+arguments)
	if code != 0 {
		t.Fatal(out)
	}
	return "```mermaid\n" + out + "```\n"
}

func steps(t *testing.T, operation string) string {
	p, err := vms.Protocol(spec.HotSpot8)
	if err != nil {
		t.Fatal(err)
	}
	table := "| Step | Function | Guard and effect | What it does |\n|---|---|---|---|\n"
	cell := func(code string) string { return strings.TrimPrefix("`"+strings.ReplaceAll(code, "|", `\|`)+"`", "``") }
	for _, line := range p.Lines(operation) {
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", line.Name(), cell(line.Function()), cell(line.Effect()), line.Doc())
	}
	return table
}

func fragments(t *testing.T, operations string) string {
	var all []string
	for operation := range strings.FieldsSeq(operations) {
		_, patch := threadlife(t.Context(), "protocol hotspot8 "+operation)
		all = set.Add(all, regexp.MustCompile(`(?s)fragment .*?\n}\n`).FindAllString(patch, -1)...)
	}
	return "```\n" + strings.Join(all, "\n") + "```\n"
}

func quoted(t *testing.T, path string) string {
	return "```\n" + contents(t, filepath.Join(checkout, path)) + "```\n"
}

func changes(t *testing.T, vm string) (list string) {
	p, err := vms.Protocol(spec.VM(vm))
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range p.Changes() {
		list += "- " + change + "\n"
	}
	return list
}

func invariants(*testing.T, string) string {
	table := "| Name | Promise |\n|---|---|\n"
	for _, inv := range spec.Invariants() {
		table += fmt.Sprintf("| `%s` | %s |\n", inv.Name, inv.Doc)
	}
	return table
}
