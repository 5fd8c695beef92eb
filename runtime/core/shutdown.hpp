// Lets a process exit with work in flight.
#pragma once

namespace spoke::core {

/// Call once a driver is loaded. At exit, work is finished before the drivers tear themselves down, except for what a
/// host task or host access keeps waiting for more than a second.
void finish_work_at_exit();

/// For a driver that static destructors must not call: they then release nothing. Only the main thread's call counts.
void shut_down_with_main_thread();

} // namespace spoke::core
