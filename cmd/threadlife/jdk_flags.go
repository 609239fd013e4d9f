package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/threadlife/check/jvm"
	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/java/harness"
)

// javaFlags chooses between the Go implementation and a real JVM.
type javaFlags struct {
	home   string
	unsafe bool
	// jdk is nil without --java.
	jdk *jvm.JDK
	// harness is the same JDK for Java files. It is nil until the first is built.
	harness *harness.JDK
}

func (j *javaFlags) define(c *cobra.Command) {
	c.Flags().StringVar(&j.home, "java", "", "use the JDK in `JAVA_HOME` instead of the Go implementation")
	c.Flags().BoolVar(&j.unsafe, "unsafe", false, "with --java, also do what could crash the JVM")
}

var errNoHome = errors.New("--java needs the folder of a JDK; if that was $JAVA_HOME, it is not set")

// build compiles a Java program with the JDK.
func (j *javaFlags) build(ctx context.Context, p *java.Program) (*harness.Build, error) {
	if j.home == "" {
		return nil, errNoHome
	}
	if j.harness == nil {
		opened, err := harness.Open(ctx, j.home)
		if err != nil {
			return nil, err
		}
		j.harness = opened
	}
	return j.harness.Compile(ctx, p)
}

func (j *javaFlags) open(ctx context.Context, c *cobra.Command) (err error) {
	switch {
	case !c.Flags().Changed("java"):
	case j.home == "":
		err = errNoHome
	default:
		j.jdk, err = jvm.Open(ctx, j.home)
	}
	return err
}

// runtime names what the scenario runs on.
func (j *javaFlags) runtime() string {
	if j.jdk == nil {
		return "impl"
	}
	return j.jdk.String()
}

// advise adds the way out to an error that has one.
func advise(err error) error {
	if errors.Is(err, jvm.ErrUnsafe) {
		return fmt.Errorf("%w; add --unsafe", err)
	}
	return err
}
