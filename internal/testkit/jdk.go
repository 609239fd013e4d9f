package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// JDKHomes lists the JDKs that the tests are to use.
func JDKHomes() []string {
	for _, name := range []string{"THREADLIFE_JDKS", "JAVA_HOME"} {
		if list := os.Getenv(name); list != "" {
			return filepath.SplitList(list)
		}
	}
	if javac, err := exec.LookPath("javac"); err == nil {
		return []string{filepath.Dir(filepath.Dir(javac))}
	}
	return nil
}

// NeedJDK ends a test as [Missing] does, if there is no JDK.
func NeedJDK(t testing.TB) {
	t.Helper()
	if len(JDKHomes()) == 0 {
		Missing(t, "a JDK: name its home in THREADLIFE_JDKS or JAVA_HOME")
	}
}
