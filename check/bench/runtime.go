//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark\w+/(\w+)\S*\s+\d+\s+(\d+) ns/op`)

// benchmark runs one of a package's benchmarks, and returns the time for each of its two cases.
func (b *bench) benchmark(pkg, name, first, second string) (time.Duration, time.Duration, error) {
	c, err := b.measure(1, "", "go", "test", "-run", "^$", "-bench", "^"+name+"$", "-benchtime", "2s", module+"/"+pkg)
	times := map[string]time.Duration{}
	for _, line := range benchmarkLine.FindAllStringSubmatch(c.output, -1) {
		times[line[1]], _ = time.ParseDuration(line[2] + "ns")
	}
	if err == nil && (times[first] == 0 || times[second] == 0) {
		err = fmt.Errorf("%s did not measure %s and %s:\n%s", name, first, second, c.output)
	}
	return times[first], times[second], err
}

func (b *bench) verify(family) error {
	tenth, million, err := b.benchmark("check/linear", "BenchmarkVerify", "100000", "1000000")
	growth := million.Seconds() / tenth.Seconds()
	b.target("`verify`, a million calls over many threads", "under 10 s, and linear in the calls", million.Seconds() < 10 && growth <= 15,
		"%s, %.1f times as long as for 100,000", seconds(million), growth)
	return err
}

//go:embed StartJoin.java
var startJoinInJava []byte

func (b *bench) startJoin(family) error {
	goroutines, pthreads, err := b.benchmark("impl", "BenchmarkStartJoin", "goroutines", "pthreads")
	if err != nil {
		return err
	}
	file := filepath.Join(b.dir, "StartJoin.java")
	if err := os.WriteFile(file, startJoinInJava, 0o600); err != nil {
		return err
	}
	c, err := b.measure(1, "", "java", file)
	if err != nil {
		return err
	}
	version, rate, _ := strings.Cut(strings.TrimSpace(c.output), " ")
	jdk, err := strconv.ParseFloat(rate, 64)
	b.target("`impl`, start plus join", "at least the JDK's rate", 1/goroutines.Seconds() >= jdk,
		"%.0f a second (%.0f with `Pthreads`); JDK %s, %.0f", 1/goroutines.Seconds(), 1/pthreads.Seconds(), version, jdk)
	return err
}
