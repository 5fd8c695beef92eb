// Runs part of the selftest in a process of its own, so that a driver that crashes or hangs ends only that part.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace spoke::cli {

/// Gives `on_line` each line that `body` prints to either stream. The caller must not have started OpenCL.
/// Returns how the child ended, such as "crashed (Segmentation fault)"; nothing if it was with status 0.
/// A child that prints no line for as long as `patience` is killed.
std::string run_in_child(const std::function<int()>& body, std::chrono::seconds patience,
                         const std::function<void(const std::string&)>& on_line);

} // namespace spoke::cli
