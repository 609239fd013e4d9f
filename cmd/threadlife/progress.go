package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// progress keeps one line up to date on a terminal. It shows nothing for quick work, or in a pipe.
func (a *app) progress(line func() string) {
	const pause = 250 * time.Millisecond
	a.progressLock.Lock()
	defer a.progressLock.Unlock()
	if time.Now().Before(a.progressDue) {
		return
	}
	if !a.progressDue.IsZero() && a.onTerminal() {
		fmt.Fprintf(a.errOut, "\r\x1b[K%s", line())
		a.progressing = true
	}
	a.progressDue = time.Now().Add(pause)
}

func (a *app) onTerminal() bool {
	f, isFile := a.errOut.(*os.File)
	return isFile && term.IsTerminal(int(f.Fd()))
}

// longProgress is for work that takes minutes in CI. There it writes a line now and then.
func (a *app) longProgress(line string) {
	const pause = 10 * time.Second
	if a.onTerminal() {
		a.progress(func() string { return line })
	} else if time.Since(a.logged) > pause {
		fmt.Fprintln(a.errOut, line)
		a.logged = time.Now()
	}
}

// clearProgress makes way for a report.
func (a *app) clearProgress() {
	a.progressLock.Lock()
	defer a.progressLock.Unlock()
	if a.progressing {
		fmt.Fprint(a.errOut, "\r\x1b[K")
	}
	a.progressing, a.progressDue = false, time.Time{}
}
