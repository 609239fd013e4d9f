package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/threadlife/internal/budget"
	"example.com/threadlife/spec"
)

// budgets is --max-memory and --timeout.
type budgets struct {
	memoryFlag string
	memory     uint64
	timeout    time.Duration
}

func (b *budgets) budgetFlags(c *cobra.Command) {
	c.Flags().StringVar(&b.memoryFlag, "max-memory", "", "stop if more than `SIZE` is needed, such as 4GiB (default: half of the machine's)")
	c.Flags().DurationVar(&b.timeout, "timeout", 0, "stop after time `D` in all, such as 30s")
}

// startClock reads the flags, and returns a context that ends with the time.
func (b *budgets) startClock(ctx context.Context) (_ context.Context, _ context.CancelFunc, err error) {
	if b.memory = budget.DefaultMemory(); b.memoryFlag != "" {
		if b.memory, err = humanize.ParseBytes(b.memoryFlag); err != nil || b.memory == 0 {
			return nil, nil, fmt.Errorf("--max-memory takes a size such as 512MiB or 4GiB, not %q", b.memoryFlag)
		}
	}
	if b.timeout < 0 {
		return nil, nil, errors.New("--timeout may not be negative")
	}
	ctx, cancel := withTimeout(ctx, b.timeout)
	return ctx, cancel, nil
}

// withTimeout takes the value of --timeout, where 0 is no limit.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, timeout)
}

// thriftily does work that must not be cut short, such as printing a result. The memory budget still
// makes the garbage collector keep up with it.
func (b *budgets) thriftily(ctx context.Context, work func() error) error {
	_, stop := budget.Memory(context.WithoutCancel(ctx), b.memory)
	defer stop()
	return work()
}

// writePage draws a page within the memory budget. The time is for the checks, and may be over by now.
func (a *app) writePage(ctx context.Context, path string, b *budgets, draw func(io.Writer) error) error {
	ctx, stop := budget.Memory(context.WithoutCancel(ctx), b.memory)
	defer stop()
	page, err := budget.Await(ctx, func() (*bytes.Buffer, error) {
		page := new(bytes.Buffer)
		return page, draw(page)
	})
	if page == nil {
		a.judge(spec.Incomplete)
		a.tell("The page needs more than --max-memory allows, so " + path + " was not written.")
		return nil
	} else if err != nil {
		return err
	}
	return a.write(output{path, aPage}, func(w io.Writer) error { _, err := page.WriteTo(w); return err })
}

// memoryLeft is what a search may take, beside what the process holds already.
func (b *budgets) memoryLeft() uint64 {
	const idle = 8 << 20 // so that a tiny budget still allows a tiny search
	held := max(budget.InUse(), idle) - idle
	return max(b.memory, held+1) - held
}
