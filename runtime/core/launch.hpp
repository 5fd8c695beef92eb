// The three stages of a launch: checking it, giving it its buffers' addresses, and handing it to the driver.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/opencl/command_queue.hpp"

namespace spoke::core {

class Stream;

/// Builds the kernel if need be, and settles the work-group. The launch is not empty.
LaunchStep prepare_launch(const Launch& launch, std::span<const Requirement> requirements, Device& device,
                          std::pmr::memory_resource* memory);

/// Throws ErrorKind::kernel_argument for a pointer that holds a token of no requirement.
void replace_tokens(LaunchStep& step, std::span<const Requirement> requirements, std::span<void* const> addresses);

/// For a step that prepare_launch() did not make.
bool is_within_limits(const LaunchStep& step);

/// Only with the stream locked. `queue` is its own, or its stopwatch's.
void enqueue_launch(const LaunchStep& step, Stream& stream, opencl::CommandQueue& queue);

} // namespace spoke::core
