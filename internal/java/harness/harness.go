// Package harness runs a Java program on a real JDK: freely but shaken, or forced to follow a schedule.
//
// javac compiles the source as it is. The harness then puts gates into the classes as it loads them:
// before each call, field access and monitor operation, and at both ends of each method.
package harness

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/threadlife/internal/java"
	"example.com/threadlife/internal/jdk"
)

//go:embed classes
var classes embed.FS

// JDK is one that has the harness built for it.
type JDK struct {
	jdk.Kit
	harness string
}

// Open finds a JDK. On first use it builds the harness into the user's cache.
func Open(ctx context.Context, home string) (*JDK, error) {
	kit, err := jdk.Locate(home)
	if err == nil {
		err = kit.Identify(ctx)
	}
	if err != nil {
		return nil, err
	}
	sources := jdk.Sources(classes, "classes")
	j := &JDK{Kit: kit}
	j.harness, err = jdk.Cached(kit.Home+"\n"+kit.Build, sources, func(dir string) error {
		return kit.Javac(ctx, dir, slices.Sorted(maps.Keys(sources))...)
	})
	return j, err
}

// Build has some compiled programs, in a temporary folder. Close removes that.
type Build struct {
	*JDK
	dir string
}

// Compile compiles programs with one run of javac, so no two may have a class of the same name.
func (j *JDK) Compile(ctx context.Context, programs ...*java.Program) (_ *Build, err error) {
	b := &Build{JDK: j}
	if b.dir, err = os.MkdirTemp("", "threadlife-java-"); err != nil {
		return nil, err
	}
	// A class path is split at each colon, which the cache's path may have, so the JVM is given a link.
	err = errors.Join(os.Mkdir(filepath.Join(b.dir, "classes"), 0o700), os.Symlink(j.harness, filepath.Join(b.dir, "harness")))
	args := []string{"-d", "classes", "-cp", "classes"}
	for i, p := range programs {
		folder, name := strconv.Itoa(i), cmp.Or(p.Public, p.Code.Main.Class.Name)+java.Extension
		err = errors.Join(err, os.Mkdir(filepath.Join(b.dir, folder), 0o700), jdk.WriteAll(filepath.Join(b.dir, folder), map[string]string{filepath.Base(name): p.Source}))
		args = append(args, filepath.Join(folder, filepath.Base(name)))
	}
	if err == nil {
		if err = j.Javac(ctx, b.dir, args...); err != nil && ctx.Err() == nil {
			err = fmt.Errorf("JDK %d cannot compile %s: %w", j.Release, programs[0].File, err)
		}
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close removes the folder.
func (b *Build) Close() { _ = os.RemoveAll(b.dir) }
