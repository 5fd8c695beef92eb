// Follows addresses through a kernel's integers, for a device whose addresses are not the host's.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

inline bool is_global_pointer(const Module& module, Id type) {
  return module.is_pointer(type) && module.storage(type) == spv::StorageClass::CrossWorkgroup;
}

/// Throws Error::Kind::unsupported if an integer from the host may be taken for an address, or if one of the device's
/// addresses may be left in global memory. The kernel has no calls.
///
/// `words` are integer parameters that may hold an address. Returns those that are used as one in any other way than
/// by converting them straight to a pointer.
std::set<Id> trace_addresses(const Module& module, const Function& kernel, std::span<const Id> words);

} // namespace spoke::spirv
