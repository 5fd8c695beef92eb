// Finds a place for PoCL's own cache when its usual one cannot be used.
#pragma once

namespace spoke::opencl {

/// PoCL offers no device, or builds nothing, unless it can write to its cache, and with no home it shares one in /tmp.
/// The ICD loader already starts it, so this must come first.
/// Sets POCL_CACHE_DIR to a private temporary folder if the home is missing, read-only or full.
void provide_pocl_cache();

} // namespace spoke::opencl
