// Lets a process exit with work in flight.
#pragma once

namespace spoke::core {

/// Call once a driver is loaded. At exit, work is finished before the drivers tear themselves down, except for what a
/// host task or host access keeps waiting for more than a second.
void finish_work_at_exit();

/// Call on a thread that submits or runs work, since it may be the one to call exit().
void finish_work_if_thread_exits();
/// Call after a driver has compiled something, and so has made more static objects that must outlive the work.
void finish_work_first_at_exit();

/// Call after a wait. If that ended only because another thread is exiting, the main thread must not go on as though
/// the work were done.
void stop_main_thread_if_exiting();

/// For a driver that static destructors must not call: they then release nothing. Only the main thread's call counts.
void shut_down_with_main_thread();

} // namespace spoke::core
