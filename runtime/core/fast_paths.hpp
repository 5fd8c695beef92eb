// Which of the source route's fast paths a device takes. Each is used only after a probe kernel has given right
// results.
#pragma once

#include "runtime/core/device.hpp"
#include "spirv/fast_path.hpp"

namespace spoke::core {

using spirv::FastPath;
using spirv::FastPaths;

/// Those that a driver with this record should take by that route.
FastPaths candidate_fast_paths(const Capabilities& device, Route route);

enum class Verdict : std::uint8_t { not_offered, works, refused, wrong };

/// The first call on a machine builds and runs the path's probe, so ask only when the answer is needed.
Verdict verdict_on(const Device& device, FastPath path);

} // namespace spoke::core
