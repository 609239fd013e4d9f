package linear_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/threadlife/check/linear"
	"example.com/threadlife/check/trial"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
	"example.com/threadlife/spec/contract"
)

// showsAWindow looks, without the contract, for alive then NEW or for TERMINATED then alive.
func showsAWindow(h *spec.History) bool {
	alive := func(r spec.Record) bool { return r.Op == spec.OpIsAlive && r.Result == spec.True }
	return slices.ContainsFunc(h.Records, func(a spec.Record) bool {
		return slices.ContainsFunc(h.Records, func(b spec.Record) bool {
			return a.Thread == b.Thread && a.Return < b.Call && (alive(a) && b.Result == spec.New || a.Result == spec.Terminated && alive(b))
		})
	})
}

func TestRecordedHistoriesAreLegalInAnyOrder(t *testing.T) {
	files, all := testkit.Histories(t, "legal/*.jsonl")
	for i, h := range all {
		slices.Reverse(h.Records)
		if r := linear.Check(t.Context(), h, linear.Options{}); r.Verdict != spec.Pass {
			t.Errorf("%s: %s %v", files[i], r.Verdict, r.Findings)
		}
	}
}

func TestAtomicRefusesJustThoseThatShowAWindow(t *testing.T) {
	files, all := testkit.Histories(t, "legal/jdk*.jsonl")
	for i, h := range all {
		if r := linear.Check(t.Context(), h, linear.Options{Contract: contract.Atomic}); (r.Verdict == spec.Fail) != showsAWindow(h) {
			t.Errorf("%s: %s %v", files[i], r.Verdict, r.Findings)
		}
	}
}

func TestIllegalHistoriesNameTheThreadAndTheCall(t *testing.T) {
	var text strings.Builder
	files, all := testkit.Histories(t, "illegal/*.jsonl")
	for i, h := range all {
		r := linear.Check(t.Context(), h, linear.Options{})
		if r.Verdict != spec.Fail {
			t.Fatalf("%s: %s", files[i], r.Verdict)
		}
		fmt.Fprintf(&text, "%s\n%s\n\n", filepath.Base(files[i]), r.Findings[0])
	}
	testkit.Golden(t, "illegal.txt", text.String())
}

func TestACheckCutShortIsIncomplete(t *testing.T) {
	_, all := testkit.Histories(t, "legal/jdk8-race.jsonl")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if r := linear.Check(cancelled, all[0], linear.Options{}); r.Verdict != spec.Incomplete || len(r.Undecided) != r.Parts {
		t.Errorf("cancelled: %s, %d of %d undecided", r.Verdict, len(r.Undecided), r.Parts)
	}
}

func TestPictureHasTheIllegalPartsAndKeepsNamesAsText(t *testing.T) {
	const name = "</script><img src=x>"
	h := &spec.History{VM: spec.HotSpot8, Records: []spec.Record{
		{Actor: name, Op: spec.OpMonitorEnter, Thread: "t", Call: 1, Return: 2, Result: spec.OK},
		{Actor: "a", Op: spec.OpIsAlive, Thread: "t", Call: 3, Return: 4, Result: spec.True},
		{Actor: "a", Op: spec.OpIsAlive, Thread: "legal", Call: 5, Return: 6, Result: spec.False},
	}}
	var page strings.Builder
	if err := linear.Picture(t.Context(), &page, linear.Check(t.Context(), h, linear.Options{})); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); !strings.Contains(text, "t.isAlive() = true") || strings.Contains(text, name) || strings.Contains(text, `locked by \u003c`) {
		t.Error("the page lacks the call, or has the name as markup")
	}
	if strings.Contains(page.String(), "legal.isAlive()") {
		t.Error("the page has a legal thread beside the illegal one")
	}
}

func FuzzCheck(f *testing.F) {
	files, _ := testkit.Histories(f, "illegal/*.jsonl")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if h, err := spec.ReadHistory("h", bytes.NewReader(data)); err == nil {
			if r := linear.Check(t.Context(), h, linear.Options{}); (r.Verdict == spec.Fail) != (len(r.Findings) > 0) {
				t.Fatalf("%s with %d findings", r.Verdict, len(r.Findings))
			}
		}
	})
}

// BenchmarkVerify reads and judges copies of a history that was recorded on a JDK.
func BenchmarkVerify(b *testing.B) {
	_, sample := testkit.Histories(b, "legal/jdk17-race.jsonl")
	for _, calls := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			long := &spec.History{VM: sample[0].VM}
			for n := 0; len(long.Records) < calls; n++ {
				trial.Append(long, sample[0], n)
			}
			var file bytes.Buffer
			if err := long.Write(&file); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				h, err := spec.ReadHistory("long", bytes.NewReader(file.Bytes()))
				if err != nil || linear.Check(b.Context(), h, linear.Options{}).Verdict != spec.Pass {
					b.Fatal("the history does not pass", err)
				}
			}
		})
	}
}

func ExampleCheck() {
	h := &spec.History{VM: spec.HotSpot17, Records: []spec.Record{
		{Actor: "a", Op: spec.OpStart, Thread: "t", Call: 1, Return: 6, Result: spec.OK},
		{Actor: "b", Op: spec.OpIsAlive, Thread: "t", Call: 2, Return: 3, Result: spec.True},
		{Actor: "b", Op: spec.OpGetState, Thread: "t", Call: 4, Return: 5, Result: spec.New},
	}}
	fmt.Println(linear.Check(context.Background(), h, linear.Options{}).Verdict)
	fmt.Println(linear.Check(context.Background(), h, linear.Options{Contract: contract.Atomic}).Findings[0].Record)
	// Output:
	// pass
	// b: t.getState() = NEW [4..5]
}
