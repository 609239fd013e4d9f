package spec

// Warning says why a verdict that is right by the rules is likely to mislead.
type Warning struct {
	Kind WarningKind `json:"kind"`
	// Line is the line of the file that it is about, or 0 if it is about no one line.
	Line int `json:"line"`
	// Text gives the cause and a remedy.
	Text string `json:"text"`
}

// WarningKind names a cause of warnings. docs/scenarios.md lists them.
type WarningKind string
