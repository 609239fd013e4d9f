package impl

import "example.com/threadlife/spec"

// dialect is all that differs between the VMs.
type dialect struct {
	jamvm     bool // the child publishes RUNNABLE, and there is no native guard
	classpath bool // GNU Classpath's Thread: a member of its group from construction

	zombies        bool // a child can report ZOMBIE
	queuesStops    bool // stop can return before it has been delivered
	smr            bool // readers pin a JavaThread instead of taking Threads_lock
	flagInThread   bool // the interrupt flag is a field of the Thread object
	holder         bool // Thread.holder exists, and groups keep no member list
	throttle       bool // start and exit queue before Threads_lock
	countsItself   bool // a thread may count its own frames
	freezesWaits   bool // a suspended thread does not leave its sleep or park
	checksOwner    bool // wait refuses a bad time or owner before it shows any state
	daemonDestroys bool // DestroyJavaVM allows for a caller that is a daemon

	// What the deprecated methods throw, once they no longer work.
	stop, suspend, countFrames error
}

func dialectOf(vm spec.VM) dialect {
	release := vm.Release()
	d := dialect{
		jamvm:        release == 0,
		classpath:    vm == spec.JamVMClasspath,
		zombies:      release == 8,
		queuesStops:  release <= 11,
		smr:          release >= 11,
		flagInThread: release >= 17,
		holder:       release >= 21,
		throttle:     release >= 25,
		countsItself: release == 11,
		freezesWaits: release <= 11,
		checksOwner:  release >= 25 || release == 0,
	}
	d.daemonDestroys = d.holder || d.jamvm
	if release >= 17 {
		d.countFrames = ErrUnsupported
	}
	if release >= 21 {
		d.stop, d.suspend = ErrUnsupported, ErrUnsupported
	}
	if release >= 22 {
		d.countFrames = ErrNoSuchMethod
	}
	if release >= 23 {
		d.suspend = ErrNoSuchMethod
	}
	return d
}

// controls reports whether stop, suspend and resume work.
func (d *dialect) controls() bool { return d.stop == nil && !d.jamvm }
