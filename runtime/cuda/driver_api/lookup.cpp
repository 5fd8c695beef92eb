// Finds entry points by name, and turns NVIDIA's own runtime away.
#include "runtime/cuda/driver_api/api.hpp"

#include <dlfcn.h>

#include <string_view>

namespace {

constexpr const char* relink_advice =
    "this program uses NVIDIA's own CUDA runtime, which needs undocumented parts of NVIDIA's driver. Relink it with "
    "`-cudart shared`, using CUDA 13; NVCC_APPEND_FLAGS='-cudart shared' does that for an existing build";

void* own_symbol(const std::string& name) {
  static void* const library = [] {
    Dl_info about{};
    dladdr(reinterpret_cast<void*>(&own_symbol), &about);
    return dlopen(about.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return dlsym(library, name.c_str());
}

/// The newest form of a call that a program for that version of CUDA can mean.
int newest_form(std::string_view name, int version) {
  if (name == "cuCtxCreate") return version >= 12050 ? 4 : version >= 11040 ? 3 : 2;
  if (name == "cuCtxSynchronize" || name == "cuCtxGetDevice") return version >= 13000 ? 2 : 1;
  if (name == "cuGetProcAddress" || name == "cuGraphExecUpdate") return version >= 12000 ? 2 : 1;
  if (name == "cuMemPrefetchAsync" || name == "cuMemAdvise") return version >= 12020 ? 2 : 1;
  return 3;
}

void* find_entry(const std::string& name, int version, std::uint64_t flags) {
  constexpr std::uint64_t per_thread = 2;
  for (int form = newest_form(name, version); form >= 1 && name.starts_with("cu"); --form) {
    const std::string symbol = form == 1 ? name : name + "_v" + std::to_string(form);
    for (const char* suffix : {"_ptsz", "_ptds"})
      if (void* found = flags == per_thread ? own_symbol(symbol + suffix) : nullptr) return found;
    if (void* found = own_symbol(symbol)) return found;
  }
  return nullptr;
}

} // namespace

CALL(cuGetProcAddress_v2, (const char* name, void** entry, int version, std::uint64_t flags, int* outcome), name, entry,
     version, flags, outcome) {
  out(entry) = find_entry(&out(name), version, flags);
  if (outcome != nullptr) *outcome = *entry == nullptr ? 1 : 0;
}

CALL(cuGetProcAddress, (const char* name, void** entry, int version, std::uint64_t flags), name, entry, version,
     flags) {
  require((out(entry) = find_entry(&out(name), version, flags)) != nullptr, not_found);
}

CALL(cuGetExportTable, (const void** table, const void* identity), table, identity) {
  throw Failure{not_supported, relink_advice};
}

// The rest of the driver API, so that any program loads.
#define REFUSED(name)                                                                                                  \
  SPOKE_EXPORT int name() { return refuse_call(this_api, #name); }
#include "driver_api_unsupported.inc"
