/* test on hotspot8, exported by threadlife. Memory is sequentially consistent.
   spin -o2 -a FILE && cc -O2 -DSAFETY -o pan pan.c && ./pan -b -m1000000
   With -b, a run that is deeper than -m allows is an error, where pan would report none.
   Give spin -DNO_CLAIMS to check only the invariants. With -DWITNESS=N, the Nth claim, if it is
   possible or reachable, holds just if its assertion fails. */

/* Symbols that never meet share a number, which keeps the state small. */
#define FIRST_SYMBOL 0
#define is_ALLOCATED 0
#define is_BLOCKED 0
#define is_BLOCKED_ON_MONITOR_ENTER 0
#define is_INITIALIZED 1
#define is_IllegalThreadStateException 0
#define is_MONITOR_WAIT 2
#define is_NEW 1
#define is_NullPointerException 1
#define is_RUNNABLE 3
#define is_TERMINATED 2
#define is_TIMED_WAITING 4
#define is_thread_blocked 0
#define is_thread_in_Java 1
#define is_thread_in_vm 2
#define is_thread_new 3
#define is_false 0
#define is_freed 0
#define is_live 1
#define is_none 5
#define is_ok 2
#define is_true 0

unsigned v_t_threadStatus : 3 = is_NEW;
bool v_t_eetop = false;
bool v_t_group = true;
unsigned v_t_jt : 3 = is_none;
unsigned v_t_osState : 3 = is_none;
unsigned v_t_vmState : 3 = is_none;
bool v_t_wakeup = false;
bool v_t_exiting = false;
bool v_t_listed = false;
unsigned v_t_entries : 2 = 0;
unsigned v_t_natives : 2 = 0;
unsigned v_t_runs : 2 = 0;
bool v_t_counted = false;
bool v_t_monitor = false;
unsigned v_r : 3 = is_none;
unsigned v_state : 3 = is_none;
short v_group_unstarted = 1;
short v_vm_nonDaemonCount = 0;
bool v_group_monitor = false;
unsigned v_t_contend_status : 3 = is_none;
unsigned v_t_contend_os : 3 = is_none;
unsigned v_t_contend_jt : 3 = is_none;
bool v_Threads_lock = false;

active proctype thread_t() {
at0_child_initialize: /* java_start */
  if
  :: d_step { v_t_osState == is_ALLOCATED ->
       assert(v_t_osState == is_ALLOCATED || v_t_osState == is_INITIALIZED); /* osthread-order */
       v_t_osState = is_INITIALIZED }; goto at1_child_await_parent
  fi;
at1_child_await_parent: /* java_start */
  if
  :: d_step { v_t_wakeup && v_t_osState == is_INITIALIZED -> v_t_wakeup = false }; goto at1_child_await_parent
  :: d_step { v_t_wakeup && v_t_osState != is_INITIALIZED -> v_t_wakeup = false }; goto at2_child_enter_vm
  fi;
at2_child_enter_vm: /* JavaThread::run */
  if
  :: d_step { v_t_vmState = is_thread_in_vm }; goto at3_child_run
  fi;
at3_child_run: /* JavaThread::thread_main_inner */
  if
  :: d_step {
       assert(v_t_runs + 1 <= 1); /* run-at-most-once */
       assert(v_t_eetop && v_t_threadStatus != is_NEW); /* run-after-publish */
       assert(v_t_runs + 1 <= 2); /* counter-range */
       v_t_runs = v_t_runs + 1; v_t_vmState = is_thread_in_Java }; goto at4_exit_begin
  fi;
at4_exit_begin: /* JavaThread::exit */
  if
  :: d_step { v_t_vmState = is_thread_in_vm }; goto at5_exit_lock_group
  fi;
at5_exit_lock_group: /* ThreadGroup.threadTerminated */
  if
  :: d_step { v_group_monitor }; goto at6_monitor_block
  :: d_step { !v_group_monitor -> v_group_monitor = true }; goto at7_exit_group_remove
  fi;
at6_monitor_block: /* JavaThreadBlockedOnMonitorEnterState */
  if
  :: d_step {
       assert(v_t_threadStatus != is_TERMINATED); /* terminated-is-final */
       assert(v_t_osState == is_MONITOR_WAIT || v_t_osState == is_RUNNABLE); /* osthread-order */
       v_t_contend_status = v_t_threadStatus; v_t_contend_os = v_t_osState; v_t_contend_jt = v_t_vmState; v_t_vmState = is_thread_blocked; v_t_threadStatus = is_BLOCKED_ON_MONITOR_ENTER; v_t_osState = is_MONITOR_WAIT }; goto at8_monitor_acquire
  fi;
at7_exit_group_remove: /* ThreadGroup.threadTerminated */
  if
  :: d_step { v_t_entries = (v_t_entries > 0 -> v_t_entries - 1 : 0) }; goto at9_exit_unlock_group
  fi;
at8_monitor_acquire: /* ObjectMonitor::EnterI */
  if
  :: d_step { !v_group_monitor -> v_group_monitor = true }; goto at10_monitor_unblock
  fi;
at9_exit_unlock_group: /* ThreadGroup.threadTerminated */
  if
  :: d_step { v_group_monitor = false }; goto at11_exit_clear_group
  fi;
at10_monitor_unblock: /* JavaThreadBlockedOnMonitorEnterState */
  if
  :: d_step {
       assert(v_t_threadStatus != is_TERMINATED || v_t_contend_status == is_TERMINATED); /* terminated-is-final */
       assert(v_t_contend_os == v_t_osState || v_t_contend_os == is_none || (v_t_osState == is_none -> v_t_contend_os == is_ALLOCATED : (v_t_osState == is_ALLOCATED -> v_t_contend_os == is_INITIALIZED : (v_t_osState == is_INITIALIZED -> v_t_contend_os == is_RUNNABLE : v_t_contend_os != is_ALLOCATED && v_t_contend_os != is_INITIALIZED)))); /* osthread-order */
       v_t_threadStatus = v_t_contend_status; v_t_osState = v_t_contend_os; v_t_vmState = v_t_contend_jt }; goto at7_exit_group_remove
  fi;
at11_exit_clear_group: /* Thread.exit */
  if
  :: d_step { v_t_group = false }; goto at12_exit_mark_exiting
  fi;
at12_exit_mark_exiting: /* JavaThread::exit */
  if
  :: d_step { v_t_exiting = true }; goto at13_exit_lock
  fi;
at13_exit_lock: /* ensure_join */
  if
  :: d_step { v_t_monitor }; goto at14_monitor_block
  :: d_step { !v_t_monitor -> v_t_monitor = true }; goto at15_exit_set_terminated
  fi;
at14_monitor_block: /* JavaThreadBlockedOnMonitorEnterState */
  if
  :: d_step {
       assert(v_t_threadStatus != is_TERMINATED); /* terminated-is-final */
       assert(v_t_osState == is_MONITOR_WAIT || v_t_osState == is_RUNNABLE); /* osthread-order */
       v_t_contend_status = v_t_threadStatus; v_t_contend_os = v_t_osState; v_t_contend_jt = v_t_vmState; v_t_vmState = is_thread_blocked; v_t_threadStatus = is_BLOCKED_ON_MONITOR_ENTER; v_t_osState = is_MONITOR_WAIT }; goto at16_monitor_acquire
  fi;
at15_exit_set_terminated: /* ensure_join */
  if
  :: d_step { v_t_threadStatus = is_TERMINATED }; goto at17_exit_clear_eetop
  fi;
at16_monitor_acquire: /* ObjectMonitor::EnterI */
  if
  :: d_step { !v_t_monitor -> v_t_monitor = true }; goto at18_monitor_unblock
  fi;
at17_exit_clear_eetop: /* ensure_join */
  if
  :: d_step { v_t_eetop = false }; goto at19_notifyAll_wake
  fi;
at18_monitor_unblock: /* JavaThreadBlockedOnMonitorEnterState */
  if
  :: d_step {
       assert(v_t_threadStatus != is_TERMINATED || v_t_contend_status == is_TERMINATED); /* terminated-is-final */
       assert(v_t_contend_os == v_t_osState || v_t_contend_os == is_none || (v_t_osState == is_none -> v_t_contend_os == is_ALLOCATED : (v_t_osState == is_ALLOCATED -> v_t_contend_os == is_INITIALIZED : (v_t_osState == is_INITIALIZED -> v_t_contend_os == is_RUNNABLE : v_t_contend_os != is_ALLOCATED && v_t_contend_os != is_INITIALIZED)))); /* osthread-order */
       v_t_threadStatus = v_t_contend_status; v_t_osState = v_t_contend_os; v_t_vmState = v_t_contend_jt }; goto at15_exit_set_terminated
  fi;
at19_notifyAll_wake: /* ObjectMonitor::notifyAll */
  if
  :: d_step { true }; goto at20_exit_unlock
  fi;
at20_exit_unlock: /* ensure_join */
  if
  :: d_step { v_t_monitor = false }; goto at21_exit_lock_threads
  fi;
at21_exit_lock_threads: /* Threads::remove */
  if
  :: d_step { !v_Threads_lock -> v_Threads_lock = true }; goto at22_exit_unlist
  fi;
at22_exit_unlist: /* Threads::remove */
  if
  :: d_step {
       assert(v_t_jt != is_freed); /* no-use-after-free */
       assert(v_vm_nonDaemonCount - 1 >= -1); /* counter-range */
       v_t_listed = false; v_t_counted = false; v_vm_nonDaemonCount = v_vm_nonDaemonCount - 1 }; goto at23_exit_unlock_threads
  fi;
at23_exit_unlock_threads: /* Threads::remove */
  if
  :: d_step { v_Threads_lock = false }; goto at24_exit_free
  fi;
at24_exit_free: /* JavaThread::~JavaThread */
  if
  :: d_step { v_t_jt = is_freed; v_t_osState = is_none; v_t_vmState = is_none }; goto at25_ended
  fi;
at25_ended: false;
}

active proctype thread_a() {
at0_start_lock: /* Thread.start */
  if
  :: d_step { !v_t_monitor -> v_t_monitor = true }; goto at1_start_status_guard
  fi;
at1_start_status_guard: /* Thread.start */
  if
  :: d_step { v_t_threadStatus != is_NEW }; goto at2_start_unlock
  :: d_step { v_t_threadStatus == is_NEW }; goto at3_start_read_group
  fi;
at2_start_unlock: /* Thread.start */
  if
  :: d_step { v_t_monitor = false; v_r = is_IllegalThreadStateException }; goto at4_getState_read
  fi;
at3_start_read_group: /* Thread.start */
  if
  :: d_step { !v_t_group }; goto at5_start_unlock
  :: d_step { v_t_group }; goto at6_start_lock_group
  fi;
at4_getState_read: /* Thread.getState */
  if
  :: d_step { v_state = (v_t_threadStatus == is_BLOCKED_ON_MONITOR_ENTER -> is_BLOCKED : (v_t_threadStatus == is_NEW -> is_NEW : (v_t_threadStatus == is_RUNNABLE -> is_RUNNABLE : (v_t_threadStatus == is_TERMINATED -> is_TERMINATED : is_TIMED_WAITING)))) }; goto at7_ended
  fi;
at5_start_unlock: /* Thread.start */
  if
  :: d_step { v_t_monitor = false; v_r = is_NullPointerException }; goto at4_getState_read
  fi;
at6_start_lock_group: /* ThreadGroup.add */
  if
  :: d_step { !v_group_monitor -> v_group_monitor = true }; goto at8_start_group_add
  fi;
at7_ended: false;
at8_start_group_add: /* ThreadGroup.add */
  if
  :: d_step {
       assert(v_t_entries + 1 <= 3); /* counter-range */
       assert(v_group_unstarted - 1 >= -2); /* counter-range */
       v_t_entries = v_t_entries + 1; v_group_unstarted = v_group_unstarted - 1 }; goto at9_start_unlock_group
  fi;
at9_start_unlock_group: /* ThreadGroup.add */
  if
  :: d_step { v_group_monitor = false }; goto at10_start_lock_threads
  fi;
at10_start_lock_threads: /* JVM_StartThread */
  if
  :: d_step { !v_Threads_lock -> v_Threads_lock = true }; goto at11_start_eetop_guard
  fi;
at11_start_eetop_guard: /* JVM_StartThread */
  if
  :: d_step { v_t_eetop }; goto at12_start_unlock_threads
  :: d_step { !v_t_eetop }; goto at13_start_create
  fi;
at12_start_unlock_threads: /* JVM_StartThread */
  if
  :: d_step { v_Threads_lock = false }; goto at14_start_reread_group
  fi;
at13_start_create: /* os::create_thread */
  if
  :: d_step { v_t_natives > 0 || v_t_jt == is_live }; goto at15_start_await_child
  :: d_step { !(v_t_natives > 0 || v_t_jt == is_live) ->
       assert(v_t_osState == is_none || v_t_osState == is_ALLOCATED); /* osthread-order */
       v_t_jt = is_live; v_t_vmState = is_thread_new; v_t_osState = is_ALLOCATED }; goto at16_start_await_child
  fi;
at14_start_reread_group: /* Thread.start */
  if
  :: d_step { !v_t_group }; goto at2_start_unlock
  :: d_step { v_t_group }; goto at17_start_relock_group
  fi;
at15_start_await_child: /* os::create_thread */
  if
  :: d_step { true }; goto at18_start_set_eetop
  fi;
at16_start_await_child: /* os::create_thread */
  if
  :: d_step { v_t_osState != is_ALLOCATED }; goto at19_start_set_eetop
  fi;
at17_start_relock_group: /* ThreadGroup.threadStartFailed */
  if
  :: d_step { !v_group_monitor -> v_group_monitor = true }; goto at20_start_rollback
  fi;
at18_start_set_eetop: /* JavaThread::prepare */
  if
  :: d_step {
       assert(v_t_natives + 1 <= 1); /* one-native-thread */
       assert(v_t_natives + 1 <= 2); /* counter-range */
       v_t_eetop = true; v_t_natives = v_t_natives + 1 }; goto at21_start_list
  fi;
at19_start_set_eetop: /* JavaThread::prepare */
  if
  :: d_step {
       assert(v_t_natives + 1 <= 1); /* one-native-thread */
       assert(v_t_natives + 1 <= 2); /* counter-range */
       v_t_eetop = true; v_t_natives = v_t_natives + 1 }; goto at22_start_list
  fi;
at20_start_rollback: /* ThreadGroup.threadStartFailed */
  if
  :: d_step {
       assert(v_group_unstarted + 1 <= 2); /* counter-range */
       v_t_entries = (v_t_entries > 0 -> v_t_entries - 1 : 0); v_group_unstarted = v_group_unstarted + 1 }; goto at23_start_reunlock_group
  fi;
at21_start_list: /* Threads::add */
  if
  :: d_step {
       assert(v_vm_nonDaemonCount + 1 <= 3); /* counter-range */
       v_t_listed = true; v_t_counted = true; v_vm_nonDaemonCount = v_vm_nonDaemonCount + 1 }; goto at24_start_unlock_threads
  fi;
at22_start_list: /* Threads::add */
  if
  :: d_step {
       assert(v_vm_nonDaemonCount + 1 <= 3); /* counter-range */
       v_t_listed = true; v_t_counted = true; v_vm_nonDaemonCount = v_vm_nonDaemonCount + 1 }; goto at25_start_unlock_threads
  fi;
at23_start_reunlock_group: /* ThreadGroup.threadStartFailed */
  if
  :: d_step { v_group_monitor = false }; goto at2_start_unlock
  fi;
at24_start_unlock_threads: /* JVM_StartThread */
  if
  :: d_step { v_Threads_lock = false }; goto at26_start_set_status
  fi;
at25_start_unlock_threads: /* JVM_StartThread */
  if
  :: d_step { v_Threads_lock = false }; goto at27_start_set_status
  fi;
at26_start_set_status: /* Thread::start */
  if
  :: d_step {
       assert(v_t_threadStatus != is_TERMINATED); /* terminated-is-final */
       v_t_threadStatus = is_RUNNABLE }; goto at28_start_unlock
  fi;
at27_start_set_status: /* Thread::start */
  if
  :: d_step {
       assert(v_t_threadStatus != is_TERMINATED); /* terminated-is-final */
       v_t_threadStatus = is_RUNNABLE }; goto at29_start_release_child
  fi;
at28_start_unlock: /* Thread.start */
  if
  :: d_step { v_t_monitor = false; v_r = is_ok }; goto at4_getState_read
  fi;
at29_start_release_child: /* os::start_thread */
  if
  :: d_step {
       assert(v_t_osState != is_none && v_t_osState != is_ALLOCATED); /* osthread-order */
       assert(v_t_jt != is_freed); /* no-use-after-free */
       v_t_osState = is_RUNNABLE }; goto at30_start_notify_child
  fi;
at30_start_notify_child: /* os::pd_start_thread */
  if
  :: d_step {
       assert(v_t_jt != is_freed); /* no-use-after-free */
       v_t_wakeup = true }; goto at31_start_unlock
  fi;
at31_start_unlock: /* Thread.start */
  if
  :: d_step { v_t_monitor = false; v_r = is_ok }; goto at4_getState_read
  fi;
}

active proctype judge() {
  do
  :: atomic { timeout ->
       assert((thread_t@at0_child_initialize || thread_t@at25_ended) && (thread_a@at7_ended)); /* progress */
       assert(v_t_entries == (v_t_jt == is_live -> 1 : 0) && v_group_unstarted == (v_t_threadStatus == is_NEW -> 1 : 0)); /* group-books */
       assert(v_vm_nonDaemonCount == (v_t_listed -> 1 : 0)); /* daemon-count */
       assert(v_t_threadStatus == is_NEW || v_t_threadStatus == is_TERMINATED && !v_t_eetop && !v_t_listed && v_t_jt != is_live); /* clean-exit */
     }
  od
}
