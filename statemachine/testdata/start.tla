---- MODULE test_hotspot8 ----
\* test on hotspot8, exported by threadlife. Memory is sequentially consistent.
EXTENDS Integers, TLC

\* These are model values, which TLC can compare with numbers and booleans.
CONSTANTS ALLOCATED, BLOCKED, BLOCKED_ON_MONITOR_ENTER, INITIALIZED,
    IllegalThreadStateException, MONITOR_WAIT, NEW_, NullPointerException,
    RUNNABLE, TERMINATED, TIMED_WAITING, _thread_blocked, _thread_in_Java,
    _thread_in_vm, _thread_new, freed, live, none, ok

\* pc has the next step of each thread. A lock says only whether it is held.
VARIABLES pc, t, r, state, group, vm, Threads_lock

vars == <<pc, t, r, state, group, vm, Threads_lock>>

Init ==
    /\ pc = [t |-> "child.initialize", a |-> "start.lock"]
    /\ t = [threadStatus |-> NEW_, eetop |-> FALSE, group |-> TRUE, jt |-> none,
            osState |-> none, vmState |-> none, wakeup |-> FALSE, exiting |-> FALSE,
            listed |-> FALSE, entries |-> 0, natives |-> 0, runs |-> 0, counted |-> FALSE,
            monitor |-> FALSE, contend_status |-> none, contend_os |-> none,
            contend_jt |-> none]
    /\ r = none
    /\ state = none
    /\ group = [unstarted |-> 1, monitor |-> FALSE]
    /\ vm = [nonDaemonCount |-> 0]
    /\ Threads_lock = FALSE

----
\* The steps of t

\* java_start: The new OS thread reports INITIALIZED to its parent.
t_child_initialize ==
    /\ pc.t = "child.initialize"
    /\ t.osState = ALLOCATED
    /\ t.osState \in {ALLOCATED, INITIALIZED} \* osthread-order
    /\ t' = [t EXCEPT !.osState = INITIALIZED]
    /\ pc' = [pc EXCEPT !.t = "child.await-parent"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* java_start: Wait until the parent has moved the OSThread on from INITIALIZED.
t_child_await_parent ==
    \/ /\ pc.t = "child.await-parent"
       /\ t.wakeup
       /\ t.osState = INITIALIZED
       /\ t' = [t EXCEPT !.wakeup = FALSE]
       /\ pc' = [pc EXCEPT !.t = "child.await-parent"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>
    \/ /\ pc.t = "child.await-parent"
       /\ t.wakeup
       /\ t.osState # INITIALIZED
       /\ t' = [t EXCEPT !.wakeup = FALSE]
       /\ pc' = [pc EXCEPT !.t = "child.enter-vm"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* JavaThread::run: Set up the stack and enter the VM.
t_child_enter_vm ==
    /\ pc.t = "child.enter-vm"
    /\ t' = [t EXCEPT !.vmState = _thread_in_vm]
    /\ pc' = [pc EXCEPT !.t = "child.run"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* JavaThread::thread_main_inner: Call run(), unless the thread was stopped
\* first.
t_child_run ==
    /\ pc.t = "child.run"
    /\ (t.runs + 1) <= 1 \* run-at-most-once
    /\ (t.runs + 1) = t.runs \/ (t.eetop /\ t.threadStatus # NEW_) \* run-after-publish
    /\ (t.runs + 1) <= 2 \* counter-range
    /\ t' = [t EXCEPT !.vmState = _thread_in_Java, !.runs = (t.runs + 1)]
    /\ pc' = [pc EXCEPT !.t = "exit.begin"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* JavaThread::exit: run() is over. Take the pending exception, if any.
t_exit_begin ==
    /\ pc.t = "exit.begin"
    /\ t' = [t EXCEPT !.vmState = _thread_in_vm]
    /\ pc' = [pc EXCEPT !.t = "exit.lock-group"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ThreadGroup.threadTerminated: Take the group's monitor.
t_exit_lock_group ==
    \/ /\ pc.t = "exit.lock-group"
       /\ group.monitor
       /\ pc' = [pc EXCEPT !.t = "monitor.block"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.t = "exit.lock-group"
       /\ ~group.monitor
       /\ group' = [group EXCEPT !.monitor = TRUE]
       /\ pc' = [pc EXCEPT !.t = "exit.group-remove"]
       /\ UNCHANGED <<t, r, state, vm, Threads_lock>>

\* JavaThreadBlockedOnMonitorEnterState: The monitor was busy: save
\* threadStatus and show BLOCKED.
t_monitor_block ==
    \/ /\ pc.t = "monitor.block"
       /\ t.threadStatus # TERMINATED \* terminated-is-final
       /\ t.osState \in {MONITOR_WAIT, RUNNABLE} \* osthread-order
       /\ t' = [t EXCEPT !.threadStatus = BLOCKED_ON_MONITOR_ENTER,
              !.osState = MONITOR_WAIT, !.vmState = _thread_blocked,
              !.contend_status = t.threadStatus, !.contend_os = t.osState,
              !.contend_jt = t.vmState]
       /\ pc' = [pc EXCEPT !.t = "monitor.acquire"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>
    \/ /\ pc.t = "monitor.block #2"
       /\ t.threadStatus # TERMINATED \* terminated-is-final
       /\ t.osState \in {MONITOR_WAIT, RUNNABLE} \* osthread-order
       /\ t' = [t EXCEPT !.threadStatus = BLOCKED_ON_MONITOR_ENTER,
              !.osState = MONITOR_WAIT, !.vmState = _thread_blocked,
              !.contend_status = t.threadStatus, !.contend_os = t.osState,
              !.contend_jt = t.vmState]
       /\ pc' = [pc EXCEPT !.t = "monitor.acquire #2"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ThreadGroup.threadTerminated: Remove the thread from its group, once.
t_exit_group_remove ==
    /\ pc.t = "exit.group-remove"
    /\ (IF t.entries > 0 THEN (t.entries - 1) ELSE 0) >= 0 \* counter-range
    /\ t' = [t EXCEPT !.entries = (IF t.entries > 0 THEN (t.entries - 1) ELSE 0)]
    /\ pc' = [pc EXCEPT !.t = "exit.unlock-group"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ObjectMonitor::EnterI: Take the object's monitor.
t_monitor_acquire ==
    \/ /\ pc.t = "monitor.acquire"
       /\ ~group.monitor
       /\ group' = [group EXCEPT !.monitor = TRUE]
       /\ pc' = [pc EXCEPT !.t = "monitor.unblock"]
       /\ UNCHANGED <<t, r, state, vm, Threads_lock>>
    \/ /\ pc.t = "monitor.acquire #2"
       /\ ~t.monitor
       /\ t' = [t EXCEPT !.monitor = TRUE]
       /\ pc' = [pc EXCEPT !.t = "monitor.unblock #2"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ThreadGroup.threadTerminated: Release the group's monitor.
t_exit_unlock_group ==
    /\ pc.t = "exit.unlock-group"
    /\ group' = [group EXCEPT !.monitor = FALSE]
    /\ pc' = [pc EXCEPT !.t = "exit.clear-group"]
    /\ UNCHANGED <<t, r, state, vm, Threads_lock>>

\* JavaThreadBlockedOnMonitorEnterState: Put the saved threadStatus back.
t_monitor_unblock ==
    \/ /\ pc.t = "monitor.unblock"
       /\ t.threadStatus # TERMINATED \/ t.contend_status = TERMINATED \* terminated-is-final
       /\ t.contend_os = t.osState \/ t.contend_os = none \/ (IF t.osState = none THEN t.contend_os = ALLOCATED ELSE (IF t.osState = ALLOCATED THEN t.contend_os = INITIALIZED ELSE (IF t.osState = INITIALIZED THEN t.contend_os = RUNNABLE ELSE t.contend_os \notin {ALLOCATED, INITIALIZED}))) \* osthread-order
       /\ t' = [t EXCEPT !.threadStatus = t.contend_status, !.osState = t.contend_os,
              !.vmState = t.contend_jt]
       /\ pc' = [pc EXCEPT !.t = "exit.group-remove"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>
    \/ /\ pc.t = "monitor.unblock #2"
       /\ t.threadStatus # TERMINATED \/ t.contend_status = TERMINATED \* terminated-is-final
       /\ t.contend_os = t.osState \/ t.contend_os = none \/ (IF t.osState = none THEN t.contend_os = ALLOCATED ELSE (IF t.osState = ALLOCATED THEN t.contend_os = INITIALIZED ELSE (IF t.osState = INITIALIZED THEN t.contend_os = RUNNABLE ELSE t.contend_os \notin {ALLOCATED, INITIALIZED}))) \* osthread-order
       /\ t' = [t EXCEPT !.threadStatus = t.contend_status, !.osState = t.contend_os,
              !.vmState = t.contend_jt]
       /\ pc' = [pc EXCEPT !.t = "exit.set-terminated"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* Thread.exit: Null the thread's group field, under no lock.
t_exit_clear_group ==
    /\ pc.t = "exit.clear-group"
    /\ t' = [t EXCEPT !.group = FALSE]
    /\ pc' = [pc EXCEPT !.t = "exit.mark-exiting"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* JavaThread::exit: Mark the JavaThread exiting. Thread dumps no longer show
\* it.
t_exit_mark_exiting ==
    /\ pc.t = "exit.mark-exiting"
    /\ t' = [t EXCEPT !.exiting = TRUE]
    /\ pc' = [pc EXCEPT !.t = "exit.lock"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ensure_join: Take the object's monitor.
t_exit_lock ==
    \/ /\ pc.t = "exit.lock"
       /\ t.monitor
       /\ pc' = [pc EXCEPT !.t = "monitor.block #2"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.t = "exit.lock"
       /\ ~t.monitor
       /\ t' = [t EXCEPT !.monitor = TRUE]
       /\ pc' = [pc EXCEPT !.t = "exit.set-terminated"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ensure_join: Publish TERMINATED. The thread is still alive.
t_exit_set_terminated ==
    /\ pc.t = "exit.set-terminated"
    /\ t' = [t EXCEPT !.threadStatus = TERMINATED]
    /\ pc' = [pc EXCEPT !.t = "exit.clear-eetop"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ensure_join: Clear eetop. Only now is isAlive false.
t_exit_clear_eetop ==
    /\ pc.t = "exit.clear-eetop"
    /\ t' = [t EXCEPT !.eetop = FALSE]
    /\ pc' = [pc EXCEPT !.t = "notifyAll.wake"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ObjectMonitor::notifyAll: Wake the next waiter, if one is left, and show it
\* as BLOCKED.
t_notifyAll_wake ==
    /\ pc.t = "notifyAll.wake"
    /\ pc' = [pc EXCEPT !.t = "exit.unlock"]
    /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>

\* ensure_join: Release the object's monitor.
t_exit_unlock ==
    /\ pc.t = "exit.unlock"
    /\ t' = [t EXCEPT !.monitor = FALSE]
    /\ pc' = [pc EXCEPT !.t = "exit.lock-threads"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* Threads::remove: Take Threads_lock.
t_exit_lock_threads ==
    /\ pc.t = "exit.lock-threads"
    /\ ~Threads_lock
    /\ Threads_lock' = TRUE
    /\ pc' = [pc EXCEPT !.t = "exit.unlist"]
    /\ UNCHANGED <<t, r, state, group, vm>>

\* Threads::remove: Take the thread off the list, and lower the count unless it
\* is a daemon.
t_exit_unlist ==
    /\ pc.t = "exit.unlist"
    /\ t.jt # freed \* no-use-after-free
    /\ (vm.nonDaemonCount - 1) >= (-1) \* counter-range
    /\ t' = [t EXCEPT !.listed = FALSE, !.counted = FALSE]
    /\ vm' = [vm EXCEPT !.nonDaemonCount = (vm.nonDaemonCount - 1)]
    /\ pc' = [pc EXCEPT !.t = "exit.unlock-threads"]
    /\ UNCHANGED <<r, state, group, Threads_lock>>

\* Threads::remove: Release Threads_lock.
t_exit_unlock_threads ==
    /\ pc.t = "exit.unlock-threads"
    /\ Threads_lock' = FALSE
    /\ pc' = [pc EXCEPT !.t = "exit.free"]
    /\ UNCHANGED <<t, r, state, group, vm>>

\* JavaThread::~JavaThread: Free the JavaThread and its OSThread.
t_exit_free ==
    /\ pc.t = "exit.free"
    /\ t' = [t EXCEPT !.jt = freed, !.osState = none, !.vmState = none]
    /\ pc' = [pc EXCEPT !.t = "ended"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

t_Next ==
    \/ t_child_initialize
    \/ t_child_await_parent
    \/ t_child_enter_vm
    \/ t_child_run
    \/ t_exit_begin
    \/ t_exit_lock_group
    \/ t_monitor_block
    \/ t_exit_group_remove
    \/ t_monitor_acquire
    \/ t_exit_unlock_group
    \/ t_monitor_unblock
    \/ t_exit_clear_group
    \/ t_exit_mark_exiting
    \/ t_exit_lock
    \/ t_exit_set_terminated
    \/ t_exit_clear_eetop
    \/ t_notifyAll_wake
    \/ t_exit_unlock
    \/ t_exit_lock_threads
    \/ t_exit_unlist
    \/ t_exit_unlock_threads
    \/ t_exit_free

\* The thread can take a step that changes nothing, which TLA+ cannot tell from
\* standing still.
t_Spins ==
    /\ pc.t = "child.await-parent"
    /\ (t.wakeup /\ t.osState = INITIALIZED /\ ~t.wakeup)

t_Acquires ==
    \/ t_exit_lock_group
    \/ t_monitor_acquire
    \/ t_exit_lock
    \/ t_exit_lock_threads

----
\* The steps of a

\* Thread.start: Take the object's monitor.
a_start_lock ==
    /\ pc.a = "start.lock"
    /\ ~t.monitor
    /\ t' = [t EXCEPT !.monitor = TRUE]
    /\ pc' = [pc EXCEPT !.a = "start.status-guard"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* Thread.start: The Java guard: refuse a Thread that is not NEW.
a_start_status_guard ==
    \/ /\ pc.a = "start.status-guard"
       /\ t.threadStatus # NEW_
       /\ pc' = [pc EXCEPT !.a = "start.unlock"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.status-guard"
       /\ t.threadStatus = NEW_
       /\ pc' = [pc EXCEPT !.a = "start.read-group"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>

\* Thread.start: Release the object's monitor.
a_start_unlock ==
    \/ /\ pc.a = "start.unlock"
       /\ t' = [t EXCEPT !.monitor = FALSE]
       /\ r' = IllegalThreadStateException
       /\ pc' = [pc EXCEPT !.a = "getState.read"]
       /\ UNCHANGED <<state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.unlock #2"
       /\ t' = [t EXCEPT !.monitor = FALSE]
       /\ r' = NullPointerException
       /\ pc' = [pc EXCEPT !.a = "getState.read"]
       /\ UNCHANGED <<state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.unlock #3"
       /\ t' = [t EXCEPT !.monitor = FALSE]
       /\ r' = ok
       /\ pc' = [pc EXCEPT !.a = "getState.read"]
       /\ UNCHANGED <<state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.unlock #4"
       /\ t' = [t EXCEPT !.monitor = FALSE]
       /\ r' = ok
       /\ pc' = [pc EXCEPT !.a = "getState.read"]
       /\ UNCHANGED <<state, group, vm, Threads_lock>>

\* Thread.start: Read the thread's group, which is null before the constructor
\* and after exit.
a_start_read_group ==
    \/ /\ pc.a = "start.read-group"
       /\ ~t.group
       /\ pc' = [pc EXCEPT !.a = "start.unlock #2"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.read-group"
       /\ t.group
       /\ pc' = [pc EXCEPT !.a = "start.lock-group"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>

\* Thread.getState: Read threadStatus.
a_getState_read ==
    /\ pc.a = "getState.read"
    /\ state' = (IF t.threadStatus = BLOCKED_ON_MONITOR_ENTER THEN BLOCKED ELSE (IF t.threadStatus = NEW_ THEN NEW_ ELSE (IF t.threadStatus = RUNNABLE THEN RUNNABLE ELSE (IF t.threadStatus = TERMINATED THEN TERMINATED ELSE TIMED_WAITING))))
    /\ pc' = [pc EXCEPT !.a = "ended"]
    /\ UNCHANGED <<t, r, group, vm, Threads_lock>>

\* ThreadGroup.add: Take the group's monitor.
a_start_lock_group ==
    /\ pc.a = "start.lock-group"
    /\ ~group.monitor
    /\ group' = [group EXCEPT !.monitor = TRUE]
    /\ pc' = [pc EXCEPT !.a = "start.group-add"]
    /\ UNCHANGED <<t, r, state, vm, Threads_lock>>

\* ThreadGroup.add: Add the thread to its group.
a_start_group_add ==
    /\ pc.a = "start.group-add"
    /\ (t.entries + 1) <= 3 \* counter-range
    /\ (group.unstarted - 1) >= (-2) \* counter-range
    /\ t' = [t EXCEPT !.entries = (t.entries + 1)]
    /\ group' = [group EXCEPT !.unstarted = (group.unstarted - 1)]
    /\ pc' = [pc EXCEPT !.a = "start.unlock-group"]
    /\ UNCHANGED <<r, state, vm, Threads_lock>>

\* ThreadGroup.add: Release the group's monitor.
a_start_unlock_group ==
    /\ pc.a = "start.unlock-group"
    /\ group' = [group EXCEPT !.monitor = FALSE]
    /\ pc' = [pc EXCEPT !.a = "start.lock-threads"]
    /\ UNCHANGED <<t, r, state, vm, Threads_lock>>

\* JVM_StartThread: Take Threads_lock.
a_start_lock_threads ==
    /\ pc.a = "start.lock-threads"
    /\ ~Threads_lock
    /\ Threads_lock' = TRUE
    /\ pc' = [pc EXCEPT !.a = "start.eetop-guard"]
    /\ UNCHANGED <<t, r, state, group, vm>>

\* JVM_StartThread: The VM's guard: refuse a Thread that has a JavaThread.
a_start_eetop_guard ==
    \/ /\ pc.a = "start.eetop-guard"
       /\ t.eetop
       /\ pc' = [pc EXCEPT !.a = "start.unlock-threads"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.eetop-guard"
       /\ ~t.eetop
       /\ pc' = [pc EXCEPT !.a = "start.create"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>

\* JVM_StartThread: Release Threads_lock.
a_start_unlock_threads ==
    \/ /\ pc.a = "start.unlock-threads"
       /\ Threads_lock' = FALSE
       /\ pc' = [pc EXCEPT !.a = "start.reread-group"]
       /\ UNCHANGED <<t, r, state, group, vm>>
    \/ /\ pc.a = "start.unlock-threads #2"
       /\ Threads_lock' = FALSE
       /\ pc' = [pc EXCEPT !.a = "start.set-status"]
       /\ UNCHANGED <<t, r, state, group, vm>>
    \/ /\ pc.a = "start.unlock-threads #3"
       /\ Threads_lock' = FALSE
       /\ pc' = [pc EXCEPT !.a = "start.set-status #2"]
       /\ UNCHANGED <<t, r, state, group, vm>>

\* os::create_thread: Allocate a JavaThread and an OSThread, and create the OS
\* thread.
a_start_create ==
    \/ /\ pc.a = "start.create"
       /\ t.natives > 0 \/ t.jt = live
       /\ pc' = [pc EXCEPT !.a = "start.await-child"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.create"
       /\ ~(t.natives > 0 \/ t.jt = live)
       /\ t.osState \in {none, ALLOCATED} \* osthread-order
       /\ t' = [t EXCEPT !.jt = live, !.osState = ALLOCATED, !.vmState = _thread_new]
       /\ pc' = [pc EXCEPT !.a = "start.await-child #2"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* Thread.start: The start failed. Read the group again to undo the add; if it
\* is null by now, give up.
a_start_reread_group ==
    \/ /\ pc.a = "start.reread-group"
       /\ ~t.group
       /\ pc' = [pc EXCEPT !.a = "start.unlock"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.reread-group"
       /\ t.group
       /\ pc' = [pc EXCEPT !.a = "start.relock-group"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>

\* os::create_thread: Wait until the child has left ALLOCATED.
a_start_await_child ==
    \/ /\ pc.a = "start.await-child"
       /\ pc' = [pc EXCEPT !.a = "start.set-eetop"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.await-child #2"
       /\ t.osState # ALLOCATED
       /\ pc' = [pc EXCEPT !.a = "start.set-eetop #2"]
       /\ UNCHANGED <<t, r, state, group, vm, Threads_lock>>

\* ThreadGroup.threadStartFailed: Take the group's monitor.
a_start_relock_group ==
    /\ pc.a = "start.relock-group"
    /\ ~group.monitor
    /\ group' = [group EXCEPT !.monitor = TRUE]
    /\ pc' = [pc EXCEPT !.a = "start.rollback"]
    /\ UNCHANGED <<t, r, state, vm, Threads_lock>>

\* JavaThread::prepare: Bind the JavaThread to the Thread object. isAlive is
\* now true.
a_start_set_eetop ==
    \/ /\ pc.a = "start.set-eetop"
       /\ (t.natives + 1) <= 1 \* one-native-thread
       /\ (t.natives + 1) <= 2 \* counter-range
       /\ t' = [t EXCEPT !.eetop = TRUE, !.natives = (t.natives + 1)]
       /\ pc' = [pc EXCEPT !.a = "start.list"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.set-eetop #2"
       /\ (t.natives + 1) <= 1 \* one-native-thread
       /\ (t.natives + 1) <= 2 \* counter-range
       /\ t' = [t EXCEPT !.eetop = TRUE, !.natives = (t.natives + 1)]
       /\ pc' = [pc EXCEPT !.a = "start.list #2"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* ThreadGroup.threadStartFailed: Undo the add.
a_start_rollback ==
    /\ pc.a = "start.rollback"
    /\ (IF t.entries > 0 THEN (t.entries - 1) ELSE 0) >= 0 \* counter-range
    /\ (group.unstarted + 1) <= 2 \* counter-range
    /\ t' = [t EXCEPT !.entries = (IF t.entries > 0 THEN (t.entries - 1) ELSE 0)]
    /\ group' = [group EXCEPT !.unstarted = (group.unstarted + 1)]
    /\ pc' = [pc EXCEPT !.a = "start.reunlock-group"]
    /\ UNCHANGED <<r, state, vm, Threads_lock>>

\* Threads::add: Put the thread on the thread list, and count it unless it is a
\* daemon.
a_start_list ==
    \/ /\ pc.a = "start.list"
       /\ (vm.nonDaemonCount + 1) <= 3 \* counter-range
       /\ t' = [t EXCEPT !.listed = TRUE, !.counted = TRUE]
       /\ vm' = [vm EXCEPT !.nonDaemonCount = (vm.nonDaemonCount + 1)]
       /\ pc' = [pc EXCEPT !.a = "start.unlock-threads #2"]
       /\ UNCHANGED <<r, state, group, Threads_lock>>
    \/ /\ pc.a = "start.list #2"
       /\ (vm.nonDaemonCount + 1) <= 3 \* counter-range
       /\ t' = [t EXCEPT !.listed = TRUE, !.counted = TRUE]
       /\ vm' = [vm EXCEPT !.nonDaemonCount = (vm.nonDaemonCount + 1)]
       /\ pc' = [pc EXCEPT !.a = "start.unlock-threads #3"]
       /\ UNCHANGED <<r, state, group, Threads_lock>>

\* ThreadGroup.threadStartFailed: Release the group's monitor.
a_start_reunlock_group ==
    /\ pc.a = "start.reunlock-group"
    /\ group' = [group EXCEPT !.monitor = FALSE]
    /\ pc' = [pc EXCEPT !.a = "start.unlock"]
    /\ UNCHANGED <<t, r, state, vm, Threads_lock>>

\* Thread::start: Publish RUNNABLE. getState stops saying NEW.
a_start_set_status ==
    \/ /\ pc.a = "start.set-status"
       /\ t.threadStatus # TERMINATED \* terminated-is-final
       /\ t' = [t EXCEPT !.threadStatus = RUNNABLE]
       /\ pc' = [pc EXCEPT !.a = "start.unlock #3"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>
    \/ /\ pc.a = "start.set-status #2"
       /\ t.threadStatus # TERMINATED \* terminated-is-final
       /\ t' = [t EXCEPT !.threadStatus = RUNNABLE]
       /\ pc' = [pc EXCEPT !.a = "start.release-child"]
       /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* os::start_thread: Make the OSThread RUNNABLE.
a_start_release_child ==
    /\ pc.a = "start.release-child"
    /\ t.osState \notin {none, ALLOCATED} \* osthread-order
    /\ t.jt # freed \* no-use-after-free
    /\ t' = [t EXCEPT !.osState = RUNNABLE]
    /\ pc' = [pc EXCEPT !.a = "start.notify-child"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

\* os::pd_start_thread: Wake the child.
a_start_notify_child ==
    /\ pc.a = "start.notify-child"
    /\ t.jt # freed \* no-use-after-free
    /\ t' = [t EXCEPT !.wakeup = TRUE]
    /\ pc' = [pc EXCEPT !.a = "start.unlock #4"]
    /\ UNCHANGED <<r, state, group, vm, Threads_lock>>

a_Next ==
    \/ a_start_lock
    \/ a_start_status_guard
    \/ a_start_unlock
    \/ a_start_read_group
    \/ a_getState_read
    \/ a_start_lock_group
    \/ a_start_group_add
    \/ a_start_unlock_group
    \/ a_start_lock_threads
    \/ a_start_eetop_guard
    \/ a_start_unlock_threads
    \/ a_start_create
    \/ a_start_reread_group
    \/ a_start_await_child
    \/ a_start_relock_group
    \/ a_start_set_eetop
    \/ a_start_rollback
    \/ a_start_list
    \/ a_start_reunlock_group
    \/ a_start_set_status
    \/ a_start_release_child
    \/ a_start_notify_child

a_Acquires ==
    \/ a_start_lock
    \/ a_start_lock_group
    \/ a_start_lock_threads
    \/ a_start_relock_group

----
\* The whole system

Next ==
    \/ t_Next
    \/ a_Next

\* A thread that can move does, unless only by a fault. One that finds its lock
\* free again and again gets it. Nothing is put off for ever.
Fairness ==
    /\ WF_vars(t_Next) \/ []<>t_Spins
    /\ SF_vars(t_Acquires)
    /\ WF_vars(a_Next)
    /\ SF_vars(a_Acquires)

Spec == Init /\ [][Next]_vars /\ Fairness

\* t can move, other than by a fault.
t_Must ==
    \/ /\ pc.t = "child.initialize"
       /\ t.osState = ALLOCATED
    \/ /\ pc.t = "child.await-parent"
       /\ ((t.wakeup /\ t.osState = INITIALIZED) \/ (t.wakeup /\ t.osState # INITIALIZED))
    \/ pc.t \in {"child.enter-vm", "child.run", "exit.begin", "exit.lock-group",
           "monitor.block", "exit.group-remove", "exit.unlock-group",
           "monitor.unblock", "exit.clear-group", "exit.mark-exiting", "exit.lock",
           "monitor.block #2", "exit.set-terminated", "exit.clear-eetop",
           "monitor.unblock #2", "notifyAll.wake", "exit.unlock", "exit.unlist",
           "exit.unlock-threads", "exit.free"}
    \/ /\ pc.t = "monitor.acquire"
       /\ ~group.monitor
    \/ /\ pc.t = "monitor.acquire #2"
       /\ ~t.monitor
    \/ /\ pc.t = "exit.lock-threads"
       /\ ~Threads_lock

\* a can move, other than by a fault.
a_Must ==
    \/ /\ pc.a = "start.lock"
       /\ ~t.monitor
    \/ pc.a \in {"start.status-guard", "start.unlock", "start.read-group",
           "getState.read", "start.unlock #2", "start.group-add",
           "start.unlock-group", "start.eetop-guard", "start.unlock-threads",
           "start.reread-group", "start.await-child", "start.set-eetop",
           "start.set-eetop #2", "start.rollback", "start.list", "start.list #2",
           "start.reunlock-group", "start.unlock-threads #2",
           "start.unlock-threads #3", "start.set-status", "start.set-status #2",
           "start.unlock #3", "start.release-child", "start.notify-child",
           "start.unlock #4"}
    \/ /\ pc.a \in {"start.lock-group", "start.relock-group"}
       /\ ~group.monitor
    \/ /\ pc.a = "start.lock-threads"
       /\ ~Threads_lock
    \/ /\ pc.a = "start.create"
       /\ (t.natives > 0 \/ t.jt = live \/ (~(t.natives > 0 \/ t.jt = live)))
    \/ /\ pc.a = "start.await-child #2"
       /\ t.osState # ALLOCATED

Running ==
    \/ t_Must
    \/ a_Must

\* Every thread has ended, or has not begun.
AtRest ==
    /\ ~Running
    /\ pc.t \in {"child.initialize", "ended"}
    /\ pc.a = "ended"

Ended == AtRest

----
\* The invariants. Each says that no step which is enabled would break it.

\* At most one OS thread is ever bound to a Thread object. In the protocol:
\* t.natives <= 1
one_native_thread ==
    ~(/\ pc.a \in {"start.set-eetop", "start.set-eetop #2"}
      /\ ~((t.natives + 1) <= 1))

\* The VM calls run() at most once. In the protocol: t.runs <= 1
run_at_most_once ==
    ~(/\ pc.t = "child.run"
      /\ ~((t.runs + 1) <= 1))

\* When the VM calls run(), the thread is alive and not NEW. In the protocol:
\* t.runs == old(t.runs) || t.isAlive() && t.getState() != NEW
run_after_publish ==
    ~(/\ pc.t = "child.run"
      /\ (~((t.runs + 1) = t.runs \/ (t.eetop /\ t.threadStatus # NEW_))))

\* threadStatus never leaves TERMINATED. In the protocol: old(t.threadStatus)
\* != TERMINATED || t.threadStatus == TERMINATED
terminated_is_final ==
    ~(\/ \/ /\ pc.t \in {"monitor.block", "monitor.block #2"}
            /\ t.threadStatus = TERMINATED
         \/ /\ pc.t \in {"monitor.unblock", "monitor.unblock #2"}
            /\ (~(t.threadStatus # TERMINATED \/ t.contend_status = TERMINATED))
      \/ /\ pc.a \in {"start.set-status", "start.set-status #2"}
         /\ t.threadStatus = TERMINATED)

\* An OSThread first reaches RUNNABLE by ALLOCATED and INITIALIZED, unless it
\* attaches; ZOMBIE follows only ALLOCATED. In the protocol: t.kind == virtual
\* || t.osState == old(t.osState) || t.osState == none || ( old(t.osState) ==
\* none ? t.osState == (t.kind == attached ? RUNNABLE : ALLOCATED) :
\* old(t.osState) == ALLOCATED ? t.osState == INITIALIZED || t.osState ==
\* ZOMBIE : old(t.osState) == INITIALIZED ? t.osState == RUNNABLE :
\* old(t.osState) != ZOMBIE && t.osState != ALLOCATED && t.osState !=
\* INITIALIZED && t.osState != ZOMBIE)
osthread_order ==
    ~(\/ \/ /\ pc.t \in {"monitor.block", "monitor.block #2"}
            /\ t.osState \notin {MONITOR_WAIT, RUNNABLE}
         \/ /\ pc.t \in {"monitor.unblock", "monitor.unblock #2"}
            /\ (~(t.contend_os = t.osState \/ t.contend_os = none \/ (IF t.osState = none THEN t.contend_os = ALLOCATED ELSE (IF t.osState = ALLOCATED THEN t.contend_os = INITIALIZED ELSE (IF t.osState = INITIALIZED THEN t.contend_os = RUNNABLE ELSE t.contend_os \notin {ALLOCATED, INITIALIZED})))))
      \/ \/ /\ pc.a = "start.create"
            /\ ((~(t.natives > 0 \/ t.jt = live)) /\ t.osState \notin {none, ALLOCATED})
         \/ /\ pc.a = "start.release-child"
            /\ t.osState \in {none, ALLOCATED})

\* No step touches a freed JavaThread or OSThread. In the protocol: !touched(t)
\* || old(t.jt) != freed
no_use_after_free ==
    ~(\/ /\ pc.t = "exit.unlist"
         /\ t.jt = freed
      \/ /\ pc.a \in {"start.release-child", "start.notify-child"}
         /\ t.jt = freed)

\* At rest, the group lists exactly its live threads, once each, and its
\* unstarted count is right. In the protocol: t.entries == (t.jt == live ? 1 :
\* 0) && group.unstarted == sum(t.constructed && t.threadStatus == NEW ? 1 : 0)
group_books ==
    ~(/\ AtRest
      /\ ~(t.entries = (IF t.jt = live THEN 1 ELSE 0) /\ group.unstarted = (IF t.threadStatus = NEW_ THEN 1 ELSE 0)))

\* At rest, the non-daemon count matches the thread list. In the protocol:
\* vm.nonDaemonCount == sum(t.listed && !t.daemon ? 1 : 0)
daemon_count ==
    ~(/\ AtRest
      /\ vm.nonDaemonCount # (IF t.listed THEN 1 ELSE 0))

\* At rest, a thread that left NEW is TERMINATED, not alive, off the thread
\* list and freed. In the protocol: t.getState() == NEW || t.getState() ==
\* NullPointerException || t.getState() == TERMINATED && !t.isAlive() &&
\* !t.listed && t.jt != live
clean_exit ==
    ~(/\ AtRest
      /\ ~(t.threadStatus = NEW_ \/ (t.threadStatus = TERMINATED /\ ~t.eetop /\ ~t.listed /\ t.jt # live)))

\* Every fair run ends: no deadlock, lost wake-up or livelock.
progress ==
    ~(/\ ~Running
      /\ ~Ended)

\* Every counter stays in its declared range.
counter_range ==
    ~(\/ \/ /\ pc.t = "child.run"
            /\ ~((t.runs + 1) <= 2)
         \/ /\ pc.t = "exit.group-remove"
            /\ ~((IF t.entries > 0 THEN (t.entries - 1) ELSE 0) >= 0)
         \/ /\ pc.t = "exit.unlist"
            /\ ~((vm.nonDaemonCount - 1) >= (-1))
      \/ \/ /\ pc.a = "start.group-add"
            /\ (~((t.entries + 1) <= 3) \/ ~((group.unstarted - 1) >= (-2)))
         \/ /\ pc.a \in {"start.set-eetop", "start.set-eetop #2"}
            /\ ~((t.natives + 1) <= 2)
         \/ /\ pc.a = "start.rollback"
            /\ (~((IF t.entries > 0 THEN (t.entries - 1) ELSE 0) >= 0) \/ ~((group.unstarted + 1) <= 2))
         \/ /\ pc.a \in {"start.list", "start.list #2"}
            /\ ~((vm.nonDaemonCount + 1) <= 3))

\* A run may be cut short here, by a step that breaks an invariant.
Breaking ==
    \/ ~one_native_thread
    \/ ~run_at_most_once
    \/ ~run_after_publish
    \/ ~terminated_is_final
    \/ ~osthread_order
    \/ ~no_use_after_free
    \/ ~counter_range

\* No fair run goes on for ever.
Termination == []<>(~Running \/ Breaking)

====
\* Exported by threadlife.
SPECIFICATION Spec
\* A run may end, so a deadlock is found by an invariant.
CHECK_DEADLOCK FALSE
CONSTANTS
    ALLOCATED = ALLOCATED
    BLOCKED = BLOCKED
    BLOCKED_ON_MONITOR_ENTER = BLOCKED_ON_MONITOR_ENTER
    INITIALIZED = INITIALIZED
    IllegalThreadStateException = IllegalThreadStateException
    MONITOR_WAIT = MONITOR_WAIT
    NEW_ = NEW_
    NullPointerException = NullPointerException
    RUNNABLE = RUNNABLE
    TERMINATED = TERMINATED
    TIMED_WAITING = TIMED_WAITING
    _thread_blocked = _thread_blocked
    _thread_in_Java = _thread_in_Java
    _thread_in_vm = _thread_in_vm
    _thread_new = _thread_new
    freed = freed
    live = live
    none = none
    ok = ok
INVARIANTS
    one_native_thread
    run_at_most_once
    run_after_publish
    terminated_is_final
    osthread_order
    no_use_after_free
    group_books
    daemon_count
    clean_exit
    progress
    counter_range
PROPERTY Termination
