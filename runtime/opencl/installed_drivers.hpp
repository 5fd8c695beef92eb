// Finds out why an installed driver does not show up, since the ICD loader drops it without a word.
#pragma once

#include <string>
#include <vector>

namespace spoke::opencl {

struct BrokenDriver {
  /// Its .icd file, or its library if it was named directly.
  std::string file;
  std::string reason;
};

/// Looks where the loader does. It loads libraries, so keep it off the start-up path.
std::vector<BrokenDriver> find_broken_drivers();

} // namespace spoke::opencl
