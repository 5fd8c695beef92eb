// The thread that builds variants, so that no launch waits for one.
#pragma once

#include <functional>

namespace spoke::core {

/// Jobs run one at a time, in order. They must not throw.
void build_in_background(std::function<void()> job);
/// Whether a job is running or waiting. It takes a core, so a timing on a CPU would be false.
bool is_building();
/// Waits for the job that is running. No other will start.
void stop_building();

} // namespace spoke::core
