package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	unknownKey        WarningKind = "unknown-key"
	noCalls           WarningKind = "no-calls"
	impossibleThread  WarningKind = "impossible-thread"
	unfinishedHistory WarningKind = "unfinished-history"
)

var (
	headerKeys = strings.Fields("format version vm source threads carriers")
	threadKeys = strings.Fields("daemon virtual running hook group")
	recordKeys = strings.Fields("actor op thread arg call return result")
)

// maxUnknownKeys keeps a file with a new key on every line from making as many warnings.
const maxUnknownKeys = 100

func (h *historyReader) warn(kind WarningKind, line int, format string, args ...any) {
	h.Warnings = append(h.Warnings, Warning{kind, line, fmt.Sprintf(format, args...)})
}

// warnOfKeys warns once of each key of an object that is not among the known ones. It returns the fields.
func (h *historyReader) warnOfKeys(object []byte, of string, known []string) (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(object, &fields) // it has been read once already
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		isKnown := slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, key) })
		if !isKnown && !h.unknownKeys[key] && len(h.unknownKeys) < maxUnknownKeys {
			h.unknownKeys[key] = true
			h.warn(unknownKey, h.line, "%.40q is no key of %s, and is ignored here and on any later line%s", key, of, cmp.Or(Suggest(key, known), ". docs/formats.md lists the keys."))
		}
	}
	return fields
}

func (h *historyReader) warnOfHeaderKeys(line []byte) {
	var threads map[string]json.RawMessage
	_ = json.Unmarshal(h.warnOfKeys(line, "the header", headerKeys)["threads"], &threads) // there may be none
	for _, name := range slices.Sorted(maps.Keys(threads)) {
		h.warnOfKeys(threads[name], "a thread", threadKeys)
	}
}

// warnOfGaps looks at the whole history for what would make "legal" mean little.
func (h *historyReader) warnOfGaps() {
	if len(h.Records) == 0 {
		h.warn(noCalls, h.headerAt, "The history has a header and no calls, so nothing was judged. See whether the recorder wrote its calls out.")
	}
	for _, name := range slices.Sorted(maps.Keys(h.Threads)) {
		if h.Threads[name].Virtual && h.VM.Release() < 21 {
			h.warn(impossibleThread, h.headerAt, "The header calls %.40q virtual, and %s has no virtual threads. Correct \"vm\", or the thread.", name, h.VM)
			break
		}
	}
	accounted := map[string]bool{}
	for _, r := range h.Records {
		switch r.Op {
		case OpBody, OpStop, OpSuspend, OpIsAlive:
			accounted[r.Thread] = true
		case OpDestroyJavaVM, OpSystemExit, OpRuntimeHalt:
			return
		}
	}
	if i := slices.IndexFunc(h.Records, func(r Record) bool { return r.Op == OpStart && r.Result == OK && !accounted[r.Thread] }); i >= 0 {
		h.warn(unfinishedHistory, h.Records[i].Line, "%.40q is started, and has neither a body nor a last isAlive, so it is unknown whether it ever ran. "+
			"Record until nothing moves any more.", h.Records[i].Thread)
	}
}
