package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const asCommand = "THREADLIFE_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for the command, where a test needs a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	m.Run()
}

func process(t *testing.T, line string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}
