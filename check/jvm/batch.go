package jvm

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"strconv"

	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/jdk"
	"example.com/threadlife/spec"
)

// Batch is some scenarios that are compiled together and then take turns in the same JVMs. That
// saves a second or so for each. It is not safe for concurrent use.
type Batch struct {
	jdk      *JDK
	launches []*launch
	// dir holds the classes, once they are compiled.
	dir  string
	idle idle
}

// NewBatch makes an empty batch. Close it when it is done with.
func (j *JDK) NewBatch() *Batch { return &Batch{jdk: j, idle: idle{}} }

// Add returns the trials of a scenario, as [JDK.Trials] does, or says why it cannot be run. Every
// scenario is added before any trial is taken.
func (b *Batch) Add(ctx context.Context, s *spec.Scenario, options Options) (iter.Seq2[trial.Trial, error], error) {
	l, err := b.jdk.free(ctx, s, options, className+strconv.Itoa(len(b.launches)))
	if err != nil {
		return nil, err
	}
	// A VM that is to exit must have no threads left from other scenarios.
	if b.launches = append(b.launches, l); !l.code.exits {
		l.idle = b.idle
	}
	return trials(ctx, func() (*launch, error) { return l, b.compile(ctx) }), nil
}

func (b *Batch) compile(ctx context.Context) (err error) {
	if b.dir != "" {
		return nil
	}
	if b.dir, err = os.MkdirTemp("", "threadlife-batch-"); err != nil {
		return err
	}
	classes, sources := filepath.Join(b.dir, "classes"), map[string]string{}
	err = errors.Join(os.Mkdir(classes, 0o700), os.Symlink(b.jdk.harness, filepath.Join(b.dir, filepath.Base(b.jdk.harness))))
	for _, l := range b.launches {
		l.classes, sources[l.class+".java"] = classes, l.source
	}
	if err = errors.Join(err, jdk.WriteAll(classes, sources)); err != nil {
		return err
	}
	return b.jdk.javac(ctx, classes, sources)
}

// Close ends the batch's JVMs, and removes its files.
func (b *Batch) Close() error {
	for _, p := range b.idle {
		p.close()
	}
	clear(b.idle)
	return os.RemoveAll(b.dir)
}
