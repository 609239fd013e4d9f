package spec

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest ends an error about a misspelt name: it returns `; did you mean "x"?` for the nearest
// known name, or nothing if none is near.
func Suggest[S ~string](name S, known []S) string {
	const longestName = 100
	if len(name) > longestName {
		return ""
	}
	best, nearest := "", 1+max(2, len(name)/3)
	for _, k := range known {
		d := levenshtein.ComputeDistance(strings.ToLower(string(name)), strings.ToLower(string(k)))
		if d < min(nearest, len(name)) || d == nearest && string(k) < best {
			best, nearest = string(k), d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

var looksLikeJava = regexp.MustCompile(`(?m)^\s*(import\s+(static\s+)?java|package\s+[\w.]+;|((public|final|static)\s+)*class\s+\w|.*\bvoid\s+main\s*\(|.*\bnew\s+Thread\s*\()`)

// pointToJava adds to the error for a scenario whose text is Java.
func pointToJava(source string, err *error) {
	if *err != nil && looksLikeJava.MatchString(source) {
		*err = fmt.Errorf("%w\nThis looks like Java. \"threadlife explore\" checks Java in a file whose name ends in .java; see docs/java.md", *err)
	}
}
