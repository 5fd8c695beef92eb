// Has the ICD loader load the installed drivers, and finds out why one does not show up, since it never says.
#pragma once

#include "runtime/opencl/handles.hpp"

#include <string>
#include <vector>

namespace spoke::opencl {

struct BrokenDriver {
  /// Its .icd file, or its library if it was named directly.
  std::string file;
  std::string reason;
  /// The library itself seems to be in order.
  bool lacks_hardware = false;
};

/// Returns the platforms. Containers often have NVIDIA's library but not its .icd file, so unless OCL_ICD_VENDORS
/// chooses the drivers, that one is loaded too.
std::vector<_cl_platform_id*> load_drivers();

/// Looks where the loader does. It loads libraries, so keep it off the start-up path.
std::vector<BrokenDriver> find_broken_drivers();

} // namespace spoke::opencl
