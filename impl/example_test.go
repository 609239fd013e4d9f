package impl_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"example.com/threadlife/impl"
	"example.com/threadlife/spec"
)

func Example() {
	vm, err := impl.NewVM(spec.HotSpot17, impl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()

	err = vm.Attach(impl.AttachOptions{Name: "main"}, func(main *impl.Env) error {
		worker := main.NewThread(impl.ThreadOptions{Name: "worker"}, func(e *impl.Env) error {
			fmt.Println("hello from", e.Thread().Name())
			return nil
		})
		if err := errors.Join(worker.Start(main), worker.Join(main)); err != nil {
			return err
		}
		fmt.Println(worker.State(main))
		fmt.Println(worker.Start(main))
		return nil
	})
	fmt.Println(err)
	// Output:
	// hello from worker
	// TERMINATED <nil>
	// IllegalThreadStateException: worker has been started
	// <nil>
}

// An interrupt before the start is lost on HotSpot 8, and kept on 17.
func ExampleThread_Interrupt() {
	for _, name := range []spec.VM{spec.HotSpot8, spec.HotSpot17} {
		vm, _ := impl.NewVM(name, impl.Options{})
		_ = vm.Attach(impl.AttachOptions{}, func(main *impl.Env) error {
			sleeper := main.NewThread(impl.ThreadOptions{}, func(e *impl.Env) error {
				fmt.Println(name, e.Sleep(time.Millisecond))
				return nil
			})
			return errors.Join(sleeper.Interrupt(main), sleeper.Start(main), sleeper.Join(main))
		})
		vm.Close()
	}
	// Output:
	// hotspot8 <nil>
	// hotspot17 InterruptedException
}

// A hook holds an attaching thread in its window, where only the VM's own guard refuses a start.
func ExampleHook() {
	caught, resume := make(chan *impl.Thread), make(chan struct{})
	vm, _ := impl.NewVM(spec.HotSpot8, impl.Options{Hook: func(at impl.Point) spec.Choice {
		if at.Step == "attach.set-status" {
			caught <- at.Env.Thread()
			<-resume
		}
		return ""
	}})
	defer vm.Close()
	defer close(resume)

	go func() { _ = vm.Attach(impl.AttachOptions{Name: "native"}, func(*impl.Env) error { return nil }) }()
	_ = vm.Adopt(impl.AttachOptions{}, func(e *impl.Env) error {
		t := <-caught
		state, _ := t.State(e)
		fmt.Println(t.IsAlive(e), state)
		fmt.Println(t.Start(e))
		return nil
	})
	// Output:
	// true NEW
	// IllegalThreadStateException: start0: native has a native thread
}

func ExampleEnv_DestroyJavaVM() {
	vm, _ := impl.NewVM(spec.HotSpot25, impl.Options{})
	defer vm.Close()
	say := func(e *impl.Env) error {
		fmt.Println(e.Name(), "ran")
		return nil
	}
	_ = vm.Attach(impl.AttachOptions{}, func(main *impl.Env) error {
		user, hook := main.NewThread(impl.ThreadOptions{Name: "user"}, say), main.NewThread(impl.ThreadOptions{Name: "hook"}, say)
		daemon := main.NewThread(impl.ThreadOptions{Name: "daemon"}, func(e *impl.Env) error {
			e.Park()
			return say(e)
		})
		err := errors.Join(vm.AddShutdownHook(hook), daemon.SetDaemon(main, true), daemon.Start(main), user.Start(main))
		main.DestroyJavaVM()
		return err
	})
	// Output:
	// user ran
	// hook ran
}
