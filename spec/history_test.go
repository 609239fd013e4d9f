package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/threadlife/spec"
)

const (
	header  = `{"format":"threadlife-history","version":1,"vm":"hotspot17","source":"test","threads":{"a":{"running":true}}}` + "\n"
	history = header + `{"actor":"a","op":"start","thread":"t","call":1,"return":4,"result":"ok"}
{"actor":"a","op":"setDaemon","thread":"t","arg":true,"call":5,"return":6,"result":"IllegalThreadStateException"}
{"actor":"a","op":"getPriority","thread":"t","call":7,"return":8,"result":5}
{"actor":"a","op":"join","thread":"t","arg":10,"call":9}
`
)

func read(text string) (*spec.History, error) {
	return spec.ReadHistory("h.jsonl", strings.NewReader(text))
}

func written(t *testing.T, h *spec.History) string {
	t.Helper()
	var text strings.Builder
	if err := h.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestHistoriesReadTheSameHoweverSaved(t *testing.T) {
	forms := savedForms(t, history)
	forms["clean"], forms["spaced out"] = history, "\n"+strings.ReplaceAll(history, "\n", "\n\n")
	for form, text := range forms {
		h, err := read(text)
		if err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		if got := written(t, h); got != history {
			t.Errorf("%s: written again as\n%s", form, got)
		}
	}
}

func TestBadHistoriesAreExplained(t *testing.T) {
	call := func(fields string) string { return header + `{"actor":"a","thread":"t",` + fields + "}" }
	for text, want := range map[string]string{
		"":                                       "h.jsonl: the file is empty",
		`{"actor":"a","op":"start"}`:             "h.jsonl:1:1: a history begins with",
		"[" + header + "]":                       "a history begins with",
		strings.Replace(header, ":1,", ":2,", 1): "has version 2",
		strings.Replace(header, "hotspot17", "hotspt17", 1):         `did you mean "hotspot17"?`,
		header + `{"actor":"a" "op"}`:                               "h.jsonl:2:14: each line is one JSON object",
		call(`"op":"isAlvie","call":1`):                             `did you mean "isAlive"?`,
		call(`"op":"getState","call":1,"return":2,"result":"NEWW"`): `did you mean "NEW"?`,
		call(`"op":"start"`):                                        `a call needs "actor", "op" and "call"`,
		call(`"op":"start","call":"one"`):                           `h.jsonl:2:51: each line is one JSON object, with whole numbers as stamps: "call" cannot be a JSON string`,
		call(`"op":"start","call":2,"return":1,"result":"ok"`):      "before it began",
		call(`"op":"start","call":1,"return":2`):                    `both "return" and "result", or neither`,
		call(`"op":"start","call":1,"retrun":2,"result":"ok"`):      `did you mean "return"?`,
		call(`"op":"start","call":1`) + " {}":                       "h.jsonl:2:50: each line is one JSON object",
		header + "\n" + `{"actor":"caf` + "\xe9" + `"}`:             "h.jsonl:3:1: the line is not valid UTF-8",
		"\ufeff" + strings.Replace(header, `"a"`, "\"\xe9\"", 1):    "h.jsonl:1:1: the line is not valid UTF-8",
		header + `{"actor":"\ud800","op":"yield","call":1}`:         "half of a surrogate pair",
		call(`"op":"setPriority","call":1`):                         "takes a number",
		call(`"op":"start","call":1,"return":2,"result":{}`):        "is not a string, a boolean or an integer",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestHistoriesThatMayMisleadAreWarnedOf(t *testing.T) {
	const yield = `{"actor":"a","op":"yield","call":1,"return":2,"result":"ok"}` + "\n"
	with := func(old, more string) string { return strings.Replace(header+yield+yield, old, old+more, 2) }
	for text, want := range map[string]string{
		header + yield: "",
		header + strings.Replace(yield, "actor", "Actor", 1): "",
		"\n" + header:                             "2 no-calls",
		with(`"call":1`, `,"ts":7`):               "2 unknown-key",
		with(`"version":1`, `,"thread":{}`):       "1 unknown-key",
		with(`"running":true`, `,"deamon":true`):  "1 unknown-key",
		with(`"running":true`, `,"virtual":true`): "1 impossible-thread",
		history: "2 unfinished-history",
	} {
		h, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, w := range h.Warnings {
			got = append(got, fmt.Sprint(w.Line, " ", w.Kind))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\ngot %v, want %s", text, h.Warnings, want)
		}
	}
}

// endless is a line that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestReadersStopAtTheirLimits(t *testing.T) {
	if _, err := spec.ParseScenario("s", endless{}); err == nil || !strings.Contains(err.Error(), "at most 64 KiB") {
		t.Errorf("scenario: %v", err)
	}
	if testing.Short() {
		return
	}
	if _, err := spec.ReadHistory("h", endless{}); err == nil || !strings.Contains(err.Error(), "at most 64 MiB") {
		t.Errorf("history: %v", err)
	}
}

func FuzzReadHistory(f *testing.F) {
	f.Add(history)
	f.Fuzz(func(t *testing.T, text string) {
		h, err := read(text)
		if err != nil {
			return
		}
		again, err := read(written(t, h))
		if err != nil || written(t, again) != written(t, h) {
			t.Fatalf("it does not survive being written: %v", err)
		}
	})
}
