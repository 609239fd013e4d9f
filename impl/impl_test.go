package impl_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/threadlife/impl"
	"example.com/threadlife/internal/testkit"
	"example.com/threadlife/spec"
)

// inVM calls f on the main thread of a new VM, and then closes that.
func inVM(t testing.TB, name spec.VM, options impl.Options, f func(*impl.VM, *impl.Env)) {
	t.Helper()
	vm, err := impl.NewVM(name, options)
	if err != nil {
		t.Fatal(err)
	}
	defer vm.Close()
	must(t, vm.Adopt(impl.AttachOptions{Name: "main"}, func(e *impl.Env) error {
		f(vm, e)
		return nil
	}))
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Error(err)
	}
}

// eventually waits for what must come. If it never does, go test's own timeout says where.
func eventually(condition func() bool) {
	for !condition() {
		time.Sleep(100 * time.Microsecond)
	}
}

func awaitBlocked(t *impl.Thread) {
	eventually(func() bool {
		s := t.Snapshot()
		return s.Status != spec.StatusRunnable && s.Eetop.Snapshot().VMState == spec.VMBlocked
	})
}

func TestIndependentOfTheModel(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	var own []string
	for _, path := range strings.Fields(string(out)) {
		if name, ours := strings.CutPrefix(path, "example.com/threadlife/"); ours {
			own = append(own, name)
		}
	}
	if slices.Sort(own); !slices.Equal(own, []string{"impl", "impl/internal/osthread", "internal/lex", "spec"}) {
		t.Errorf("impl is built from %v, and may import only spec, which has the lexer", own)
	}
}

func TestCompilesElsewhere(t *testing.T) {
	if !testkit.Full() {
		t.Skip("this builds the standard library three times; THREADLIFE_FULL=1 runs it")
	}
	for _, system := range []string{"darwin", "windows", "freebsd"} {
		vet := exec.CommandContext(t.Context(), "go", "vet", "./...")
		vet.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		if out, err := vet.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", system, err, out)
		}
	}
}

func TestHandshake(t *testing.T) {
	var mu sync.Mutex
	seen := map[spec.StepName]spec.OSState{}
	var child *impl.Env
	hook := func(at impl.Point) spec.Choice {
		mu.Lock()
		defer mu.Unlock()
		if at.Step == "child.initialize" {
			child = at.Env
		}
		if child != nil {
			seen[at.Step] = child.Snapshot().OSState
		}
		return ""
	}
	inVM(t, spec.HotSpot8, impl.Options{Hook: hook}, func(_ *impl.VM, e *impl.Env) {
		thread := e.NewThread(impl.ThreadOptions{}, nil)
		must(t, errors.Join(thread.Start(e), thread.Join(e)))
	})
	for step, want := range map[spec.StepName]spec.OSState{
		"child.initialize": spec.OSAllocated, "start.set-eetop": spec.OSInitialized,
		"start.release-child": spec.OSInitialized, "child.enter-vm": spec.OSRunnable,
	} {
		if seen[step] != want {
			t.Errorf("before %s the child is %s, want %s", step, seen[step].Value(), want.Value())
		}
	}
}

func TestNamesAndIDs(t *testing.T) {
	inVM(t, spec.HotSpot8, impl.Options{}, func(vm *impl.VM, e *impl.Env) {
		var current *impl.Thread
		first := e.NewThread(impl.ThreadOptions{}, func(*impl.Env) error {
			current = vm.Current().Thread()
			return nil
		})
		named, second := e.NewThread(impl.ThreadOptions{Name: "named"}, nil), e.NewThread(impl.ThreadOptions{}, nil)
		named.SetName(e, "renamed")
		got := ""
		for _, thread := range []*impl.Thread{e.Thread(), first, named, second} {
			got += fmt.Sprintf("%s#%d ", thread.Name(), thread.ID())
		}
		if want := "main#1 Thread-0#2 renamed#3 Thread-1#4 "; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if must(t, errors.Join(first.Start(e), first.Join(e))); current != first {
			t.Errorf("the current thread inside %s is %v", first.Name(), current)
		}
		must(t, vm.Attach(impl.AttachOptions{Daemon: true}, func(again *impl.Env) error {
			if again != e || e.Thread().Snapshot().Daemon {
				t.Error("attaching a thread that is in the VM changed it")
			}
			return nil
		}))
	})
}

func TestDump(t *testing.T) {
	for _, name := range []spec.VM{spec.HotSpot8, spec.JamVMOpenJDK} {
		inVM(t, name, impl.Options{}, func(vm *impl.VM, main *impl.Env) {
			var free, held impl.Monitor
			held.Enter(main)
			for _, c := range []struct {
				name string
				run  impl.Runnable
			}{
				{"sleeper", func(e *impl.Env) error { return e.Sleep(time.Hour) }},
				{"waiter", func(e *impl.Env) error { free.Enter(e); return free.Wait(e) }},
				{"parker", func(e *impl.Env) error { e.ParkFor(time.Hour); return nil }},
				{"entrant", func(e *impl.Env) error { held.Enter(e); return nil }},
			} {
				thread := main.NewThread(impl.ThreadOptions{Name: c.name}, c.run)
				must(t, errors.Join(thread.SetDaemon(main, c.name == "parker"), thread.Start(main)))
				awaitBlocked(thread)
			}
			testkit.Golden(t, "dump-"+string(name)+".txt", regexp.MustCompile(`nid=\S+`).ReplaceAllString(vm.Dump(), "nid=NID"))
		})
	}
}

func TestTimeoutsLastTheirTime(t *testing.T) {
	const timeout = 5 * time.Millisecond
	inVM(t, spec.HotSpot17, impl.Options{}, func(_ *impl.VM, e *impl.Env) {
		var m impl.Monitor
		m.Enter(e)
		for name, wait := range map[string]func() error{
			"sleep": func() error { return e.Sleep(timeout) },
			"wait":  func() error { return m.WaitFor(e, timeout) },
			"join":  func() error { return e.Thread().JoinFor(e, timeout) },
			"park":  func() error { e.ParkFor(timeout); return nil },
		} {
			began := time.Now()
			if must(t, wait()); time.Since(began) < timeout {
				t.Errorf("%s returned after %v, before its %v were up", name, time.Since(began), timeout)
			}
		}
		if must(t, m.Exit(e)); !errors.Is(m.Exit(e), impl.ErrIllegalMonitorState) {
			t.Error("a monitor was released more often than it was taken")
		}
	})
}

func TestCloseUnwindsEveryThread(t *testing.T) {
	vm, err := impl.NewVM(spec.HotSpot21, impl.Options{})
	must(t, err)
	unwound, started, attached := false, make(chan *impl.Thread), make(chan error)
	go func() {
		attached <- vm.Attach(impl.AttachOptions{}, func(e *impl.Env) error {
			parked := e.NewThread(impl.ThreadOptions{}, func(e *impl.Env) error {
				defer func() { unwound = true }()
				e.Park()
				return errors.New("park returned")
			})
			must(t, parked.Start(e))
			started <- parked
			return parked.Join(e)
		})
	}()
	awaitBlocked(<-started)
	vm.Close()
	if err := <-attached; !errors.Is(err, impl.ErrClosed) || !unwound || len(vm.Envs()) > 0 {
		t.Errorf("Attach gave %v, unwound is %t, and %d threads are left", err, unwound, len(vm.Envs()))
	}
	if err := vm.Attach(impl.AttachOptions{}, nil); !errors.Is(err, impl.ErrClosed) {
		t.Errorf("attaching to a closed VM gave %v", err)
	}
}

func TestUncaughtIsPrinted(t *testing.T) {
	stderr := os.Stderr
	defer func() { os.Stderr = stderr }()
	for _, c := range []struct {
		vm     spec.VM
		thrown error
		want   string
	}{
		{spec.HotSpot8, errors.New("boom"), "Exception in thread \"t\" boom\n"},
		{spec.HotSpot17, impl.ErrThreadDeath, ""},
		{spec.HotSpot21, impl.ErrThreadDeath, "Exception in thread \"t\" ThreadDeath\n"},
	} {
		file, err := os.CreateTemp(t.TempDir(), "")
		must(t, err)
		os.Stderr = file
		inVM(t, c.vm, impl.Options{}, func(_ *impl.VM, e *impl.Env) {
			thread := e.NewThread(impl.ThreadOptions{Name: "t"}, func(*impl.Env) error { return c.thrown })
			must(t, errors.Join(thread.Start(e), thread.Join(e)))
		})
		got, err := os.ReadFile(file.Name())
		if must(t, errors.Join(err, file.Close())); string(got) != c.want {
			t.Errorf("%s printed %q, want %q", c.vm, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		vm       spec.VM
		mutation spec.Mutation
		want     string
	}{
		{"hotspot9", "drop:exit.notify", `unknown VM "hotspot9"`},
		{spec.HotSpot8, "exit.notify", "is not drop:STEP"},
		{spec.HotSpot8, "drop:start.list", "has no mutation \"drop:start.list\"; it has:\n  drop:exit.clear-eetop\n  drop:exit.notify\n"},
		{spec.JamVMOpenJDK, "drop:start.eetop-guard", "jamvm-openjdk has no mutation"},
	} {
		if _, err := impl.NewVM(c.vm, impl.Options{Mutations: []spec.Mutation{c.mutation}}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.vm, c.mutation, err, c.want)
		}
	}
	inVM(t, spec.HotSpot8, impl.Options{}, func(vm *impl.VM, e *impl.Env) {
		hook := e.NewThread(impl.ThreadOptions{}, nil)
		must(t, vm.AddShutdownHook(hook))
		for _, refused := range []*impl.Thread{hook, e.Thread()} {
			if err := vm.AddShutdownHook(refused); !errors.Is(err, impl.ErrIllegalArgument) {
				t.Errorf("adding %s as a hook gave %v", refused.Name(), err)
			}
		}
	})
}
