package impl_test

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"testing"

	"example.com/threadlife/impl"
	"example.com/threadlife/impl/internal/osthread"
	"example.com/threadlife/spec"
)

func kernelHas(id int) bool {
	_, err := os.Stat(fmt.Sprintf("/proc/self/task/%d", id))
	return err == nil
}

func needPthreads(t *testing.T) {
	t.Helper()
	if osthread.HasPthreads {
		return
	}
	if _, err := impl.NewVM(spec.HotSpot8, impl.Options{Pthreads: true}); !errors.Is(err, errors.ErrUnsupported) {
		t.Fatalf("asking for pthreads without cgo gave %v", err)
	}
	t.Skip("this build has no cgo")
}

func TestEachThreadOwnsAnOSThread(t *testing.T) {
	for _, pthreads := range []bool{false, true} {
		t.Run(fmt.Sprint("pthreads=", pthreads), func(t *testing.T) {
			if pthreads {
				needPthreads(t)
			}
			inVM(t, spec.HotSpot8, impl.Options{Pthreads: pthreads}, func(_ *impl.VM, e *impl.Env) { checkOwnership(t, e) })
		})
	}
}

func checkOwnership(t *testing.T, main *impl.Env) {
	ids := make(chan int)
	owners := map[int]*impl.Thread{syscall.Gettid(): main.Thread()}
	for range 50 {
		thread := main.NewThread(impl.ThreadOptions{}, func(e *impl.Env) error {
			id := syscall.Gettid()
			ids <- id
			if e.Park(); syscall.Gettid() != id || e.Snapshot().OSThreadID != int64(id) {
				t.Errorf("%s began on OS thread %d, is on %d, and reports %d", e.Name(), id, syscall.Gettid(), e.Snapshot().OSThreadID)
			}
			return nil
		})
		must(t, thread.Start(main))
		id := <-ids
		if owners[id] != nil || !kernelHas(id) {
			t.Fatalf("OS thread %d is shared, or is not in the kernel's list", id)
		}
		owners[id] = thread
	}
	delete(owners, syscall.Gettid())
	for id, thread := range owners {
		thread.Unpark(main)
		must(t, thread.Join(main))
		eventually(func() bool { return !kernelHas(id) })
	}
}

func TestStackSizeIsHonoured(t *testing.T) {
	needPthreads(t)
	inVM(t, spec.HotSpot8, impl.Options{Pthreads: true}, func(_ *impl.VM, e *impl.Env) {
		// glibc may reuse a stack of up to four times the size, and the race detector adds to it.
		for _, want := range []uint64{1 << 20, 64 << 20} {
			var got uint64
			thread := e.NewThread(impl.ThreadOptions{StackSize: want}, func(*impl.Env) error {
				got = osthread.StackSize()
				return nil
			})
			if must(t, errors.Join(thread.Start(e), thread.Join(e))); got < want || got > 4*want {
				t.Errorf("asked for a stack of %d bytes, and got %d", want, got)
			}
		}
	})
}

func TestRealFailureCanBeRetried(t *testing.T) {
	needPthreads(t)
	const stack = 1 << 30
	inVM(t, spec.HotSpot8, impl.Options{Pthreads: true}, func(vm *impl.VM, e *impl.Env) {
		ran, group := false, vm.NewGroup("g", nil)
		thread := e.NewThread(impl.ThreadOptions{StackSize: stack, Group: group}, func(*impl.Env) error {
			ran = true
			return nil
		})
		err := withRoomFor(t, stack/2, func() error { return thread.Start(e) })
		var errno syscall.Errno
		if !errors.Is(err, impl.ErrOutOfMemory) || !errors.As(err, &errno) {
			t.Fatalf("with no room for its stack, the start gave %v", err)
		}
		if s := thread.Snapshot(); s.Status != spec.StatusNew || s.Alive || group.ActiveCount(e) != 0 || len(vm.Envs()) != 1 {
			t.Errorf("the failed start left %+v, %+v and %d threads", s, group.Snapshot(), len(vm.Envs()))
		}
		if must(t, errors.Join(thread.Start(e), thread.Join(e))); !ran {
			t.Error("the second start did not run the thread")
		}
	})
}

// withRoomFor calls f while this process may map only that many more bytes.
func withRoomFor(t *testing.T, bytes uint64, f func() error) error {
	statm, err := os.ReadFile("/proc/self/statm")
	must(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(statm), &pages)
	var limit syscall.Rlimit
	must(t, errors.Join(err, syscall.Getrlimit(syscall.RLIMIT_AS, &limit)))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_AS, &limit)) }()
	must(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: pages*uint64(os.Getpagesize()) + bytes, Max: limit.Max}))
	return f()
}

func TestForeignPthreadAttachesAndDetaches(t *testing.T) {
	needPthreads(t)
	inVM(t, spec.HotSpot17, impl.Options{}, func(vm *impl.VM, main *impl.Env) {
		var threads []*impl.Thread
		var done sync.WaitGroup
		done.Add(1)
		must(t, osthread.Pthread(0, func() {
			defer done.Done()
			id := int64(syscall.Gettid())
			for range 2 {
				must(t, vm.Attach(impl.AttachOptions{}, func(e *impl.Env) error {
					if threads = append(threads, e.Thread()); vm.Current() != e || e.Snapshot().OSThreadID != id || !e.Thread().IsAlive(e) {
						t.Errorf("pthread %d is attached as %+v", id, e.Snapshot())
					}
					return nil
				}))
				if vm.Current() != nil {
					t.Error("the pthread is still attached")
				}
			}
		}))
		done.Wait()
		if len(threads) != 2 || threads[0] == threads[1] {
			t.Fatalf("two attaches made the Thread objects %v", threads)
		}
		for _, thread := range threads {
			if state, _ := thread.State(main); state != spec.Terminated || thread.IsAlive(main) {
				t.Errorf("after its detach %s is %s", thread.Name(), state)
			}
		}
	})
}
