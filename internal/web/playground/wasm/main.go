//go:build js

// Wasm is the playground's checker, which runs in a worker. It gets requests from checker.js and posts
// replies, each as JSON in a string.
package main

import (
	"context"
	"encoding/json"
	"syscall/js"
	"time"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/internal/web/board"
	"example.com/threadlife/internal/web/playground"
	"example.com/threadlife/internal/web/summary"
	"example.com/threadlife/spec"
)

// request has one of these.
type request struct {
	Job *playground.Job `json:"job"`
	// Open names a state on a board of the last answer.
	Open *struct{ Search, State int } `json:"open"`
	Stop bool                         `json:"stop"`
}

// reply has one of these. Any number with Progress come before the one that answers a request.
type reply struct {
	Progress *progress          `json:"progress,omitempty"`
	Answer   *playground.Answer `json:"answer,omitempty"`
	Board    *board.Tables      `json:"board,omitempty"`
}

type progress struct {
	VM     spec.VM `json:"vm"`
	States int64   `json:"states"`
	Memory uint64  `json:"memory"`
}

type worker struct {
	report *summary.Report
	stop   context.CancelFunc
	paused time.Time
}

func main() {
	w := &worker{stop: func() {}}
	js.Global().Set("serve", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var r request
		if err := json.Unmarshal([]byte(args[0].String()), &r); err != nil {
			panic(err) // the page has checked the types of all that a link can bring
		}
		w.serve(r)
		return nil
	}))
	select {}
}

func (w *worker) serve(r request) {
	switch {
	case r.Stop:
		w.stop()
	case r.Open != nil:
		search := w.report.Searches[r.Open.Search]
		search.Open(r.Open.State)
		post(reply{Board: search.Board})
	case r.Job != nil:
		ctx, stop := context.WithCancel(context.Background())
		w.report, w.stop, w.paused, r.Job.Progress = nil, stop, time.Now(), w.pause
		go func() {
			answer := playground.Do(ctx, *r.Job)
			w.report = answer.Report
			post(reply{Answer: &answer})
		}()
	}
}

// pause reports progress and sleeps for a moment. WebAssembly has one thread and no preemption, so only then
// can a request to stop come in, or the memory be looked at.
func (w *worker) pause(vm spec.VM, states int64) {
	const every = 60 * time.Millisecond
	if time.Since(w.paused) > every {
		post(reply{Progress: &progress{vm, states, budget.InUse()}})
		time.Sleep(time.Millisecond)
		w.paused = time.Now()
	}
}

func post(r reply) {
	text, err := json.Marshal(r)
	if err != nil {
		panic(err)
	}
	js.Global().Call("postMessage", string(text))
}
