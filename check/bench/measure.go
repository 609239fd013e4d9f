//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"example.com/threadlife/check/spin"
)

// cost is what a whole process took.
type cost struct {
	wall, cpu time.Duration
	peak      uint64 // resident bytes
	output    string
	states    int64
}

func (c cost) String() string {
	return fmt.Sprintf("%d states, %s, %s of CPU, %d MiB", c.states, seconds(c.wall), seconds(c.cpu), c.peak>>20)
}

func (c cost) brief() string { return seconds(c.wall) + ", " + humanize.Comma(c.states) + " states" }

// measure runs a program an odd number of times, and returns the run with the median time.
func (b *bench) measure(times int, dir, program string, args ...string) (cost, error) {
	costs := make([]cost, times)
	for i := range costs {
		var output, complaints strings.Builder
		c := exec.CommandContext(b.ctx, program, args...)
		// threadlife asks for huge pages, so SPIN's malloc gets them too.
		if filepath.Base(program) == "pan" {
			c.Env = append(os.Environ(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1")
		}
		c.Dir, c.Stdout, c.Stderr = dir, &output, &complaints
		start := time.Now()
		if err := c.Run(); err != nil {
			return cost{}, fmt.Errorf("%s: %w\n%.2000s%s", c, err, &output, &complaints)
		}
		wall, usage := time.Since(start), c.ProcessState.SysUsage().(*syscall.Rusage)
		costs[i] = cost{wall: wall, cpu: time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), peak: uint64(usage.Maxrss) << 10, output: output.String()}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[times/2], nil
}

// explore times threadlife on a member, which must pass.
func (b *bench) explore(times int, m member, flags ...string) (cost, error) {
	file := filepath.Join(b.dir, m.name+".threads")
	if err := os.WriteFile(file, []byte(m.text), 0o600); err != nil {
		return cost{}, err
	}
	c, err := b.measure(times, "", b.binary, append([]string{"explore", file, "--vm", string(m.vm), "--json"}, flags...)...)
	if err != nil {
		return c, err
	}
	var result struct{ States int64 }
	err = json.Unmarshal([]byte(c.output), &result)
	// A child's peak is at least its parent's, so this process must stay small.
	c.states, c.output = result.States, ""
	log.Printf("threadlife %s %v: %v", m.name, flags, c)
	return c, err
}

// spin times SPIN's verifier on a member, which must pass. Its hash table is sized for so many states.
func (b *bench) spin(m member, states int64, reduction spin.Reduction, cores int) (cost, error) {
	machine, err := m.compile()
	if err != nil {
		return cost{}, err
	}
	flags := []string{"-O2", "-DNOBOUNDCHECK", "-DNOFAIR"}
	if cores > 1 {
		// Each core has a share of the memory, and one may well store most of the states.
		flags = append(flags, fmt.Sprint("-DNCORE=", cores), "-DVMAX=160", fmt.Sprint("-DMEMLIM=", 1024+states*100*int64(cores)>>20))
	}
	pan, err := spin.Build(b.ctx, machine, b.dir, reduction, flags...)
	if err != nil {
		return cost{}, err
	}
	c, err := b.measure(1, b.dir, pan, "-n", "-m1000", fmt.Sprint("-w", bits.Len64(uint64(states))))
	if err != nil {
		return c, err
	}
	var safe bool
	if c.states, safe, err = spin.Read(c.output); err == nil && !safe {
		err = fmt.Errorf("SPIN finds an error in %s:\n%s", m.name, c.output)
	}
	log.Printf("SPIN %s, %d cores, %s: %v", m.name, cores, reduction, c)
	return c, err
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.0f ms", math.Ceil(1000*d.Seconds()))
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
