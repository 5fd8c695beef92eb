// What SPOKE_TUNE asks for.
#pragma once

namespace spoke::core {

struct TuningMode {
  bool is_on = true;
  /// Nothing is timed. Each rewrite below is used wherever it is safe, and a launch waits for its build.
  bool is_forced = false;
  bool no_alias = false, aligned = false, unchecked = false, wide = false, scalar = false, constants = false,
       merge = false, groups = false, fuse = true;
};

/// Throws ErrorKind::invalid for a value that means nothing.
const TuningMode& tuning_mode();

} // namespace spoke::core
