package impl

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/threadlife/impl/internal/osthread"
)

// parker puts one thread to sleep. An unpark that comes first is kept for the next park.
type parker struct {
	// word holds the flags below and the count of parks, so that one read tells both.
	word atomic.Uint64
	wake chan struct{}
}

const (
	signalled = 1 << iota
	asleep
	timed
	onePark
	parkFlags = onePark - 1
)

// spin waits a moment for an unpark, and leaves it for the next park. Waking a goroutine that is
// locked to its OS thread takes a second thread to hand it a processor, and most waits of a start
// and a join are over sooner than that.
func (p *parker) spin() {
	osthread.Spin(func() bool { return p.word.Load()&signalled != 0 })
}

func (p *parker) park(deadline time.Time) {
	awake := p.word.Load() &^ parkFlags
	switch {
	case deadline.IsZero():
		if p.word.CompareAndSwap(awake, awake|asleep) {
			<-p.wake
		}
	case p.word.CompareAndSwap(awake, awake|asleep|timed):
		select {
		case <-p.wake:
		case <-time.After(time.Until(deadline)):
			if !p.word.CompareAndSwap(awake|asleep|timed, awake) {
				<-p.wake
			}
		}
	}
	p.word.Store(awake + onePark)
}

func (p *parker) unpark() {
	if p.word.Or(signalled)&(signalled|asleep) == asleep {
		p.wake <- struct{}{}
	}
}

// blocked reports whether only an unpark can wake the thread, and how many parks came before.
func (p *parker) blocked() (bool, uint64) {
	word := p.word.Load()
	return word&parkFlags == asleep, word / onePark
}

// queue is threads that wait for one thing, in the order in which they came.
type queue struct {
	size atomic.Int32 // spares the mutex when nobody waits
	mu   sync.Mutex
	envs []*Env
}

func (q *queue) add(e *Env) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.envs = append(q.envs, e)
	q.size.Add(1)
}

// remove reports whether e was still there.
func (q *queue) remove(e *Env) (found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.envs, found = without(q.envs, e); found {
		q.size.Add(-1)
	}
	return found
}

// take removes the thread of that name, or else the first, and reports whether anybody waited.
// The thread cannot learn of it until tell has returned.
func (q *queue) take(name string, tell func(*Env)) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.envs) == 0 {
		return false
	}
	i := 0
	if name != "" {
		i = max(0, slices.IndexFunc(q.envs, func(e *Env) bool { return e.Name() == name }))
	}
	tell(q.envs[i])
	q.envs = slices.Delete(q.envs, i, i+1)
	q.size.Add(-1)
	return true
}

// evict removes e, if it is there. It cannot learn of that until tell has returned.
func (q *queue) evict(e *Env, tell func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var found bool
	if q.envs, found = without(q.envs, e); found {
		tell()
		q.size.Add(-1)
	}
}

// await blocks e in the queue until the condition holds.
func (q *queue) await(e *Env, condition func() bool) {
	if !condition() {
		q.add(e)
		e.until(forever, condition)
		q.remove(e)
	}
}

func (q *queue) wakeAll() { q.wake(int(q.size.Load())) }

// wake unparks the first n, and leaves them in the queue.
func (q *queue) wake(n int) {
	if q.size.Load() == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.envs[:min(n, len(q.envs))] {
		e.parker.unpark()
	}
}
