package playground

import (
	"regexp"
	"strconv"
	"strings"
)

// protocolFile is what errors call the protocol in the editor.
const protocolFile = "protocol"

// Pane names one of the editor's two texts.
type Pane string

const (
	programPane  Pane = "program"
	protocolPane Pane = "protocol"
)

// Problem is a reason why some work cannot be checked. One that has no place has no pane and no line.
type Problem struct {
	Pane   Pane   `json:"pane,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	Text   string `json:"text"`
}

// problemsOf takes apart an error, which has a line for each mistake, as a compiler's output does.
func problemsOf(err error, programFile string) (problems []Problem) {
	placed := regexp.MustCompile(`^(?:(` + protocolFile + `)|` + regexp.QuoteMeta(programFile) + `):(\d+)(?::(\d+))?: (.*)`)
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if strings.HasPrefix(line, " ") {
			continue // it quotes the source, which the editor shows anyway
		}
		p := Problem{Text: line}
		if parts := placed.FindStringSubmatch(line); parts != nil {
			p = Problem{Pane: programPane, Text: parts[4]}
			if parts[1] != "" {
				p.Pane = protocolPane
			}
			p.Line, _ = strconv.Atoi(parts[2])
			p.Column, _ = strconv.Atoi(parts[3]) // there may be none
		}
		problems = append(problems, p)
	}
	return problems
}
