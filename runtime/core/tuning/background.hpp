// The thread that builds variants, so that no launch waits for one.
#pragma once

#include <functional>

namespace spoke::core {

/// Jobs run one at a time, in order. They must not throw.
/// A build takes a core from the program. So one that `can_wait`, as a later run will gain from it, is kept for the
/// exit of a program that ends within a few seconds.
void build_in_background(std::function<void()> job, bool can_wait);
/// Whether a job is running or about to. A timing on a CPU would then be false.
bool is_building();

/// Waits for the job that is running. No other will start in the background.
void stop_building();
/// After that, runs the jobs that could wait, for about a second at most.
void build_at_exit();

} // namespace spoke::core
