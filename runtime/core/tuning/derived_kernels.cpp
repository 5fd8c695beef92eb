// Tables of fused and specialised kernels, by what they were made from.
#include "runtime/core/tuning/derived_kernels.hpp"

#include "runtime/core/immortal.hpp"
#include "spirv/tune/fuse.hpp"

namespace spoke::core {
namespace {

template <class Kernel> class Table {
public:
  /// `make` runs with no lock held.
  Kernel& find_or_make(const std::string& identity, const auto& make) {
    std::unique_lock lock(mutex_);
    if (const auto known = kernels_.find(identity); known != kernels_.end()) return *known->second;
    lock.unlock();
    std::unique_ptr<Kernel> fresh = make();
    lock.lock();
    return *kernels_.try_emplace(identity, std::move(fresh)).first->second;
  }

private:
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Kernel>> kernels_;
};

} // namespace

const Tunable& fused_kernel(std::span<const Tunable* const> parts, std::span<const std::uint32_t> slots) {
  std::string recipe;
  std::vector<spirv::FusionPart> pieces;
  for (const Tunable* part : parts) {
    pieces.push_back({&part->linked, slots.first(part->linked.manifest.arguments.size())});
    slots = slots.subspan(pieces.back().slots.size());
    recipe += part->identity;
    for (const std::uint32_t slot : pieces.back().slots) recipe += ',' + std::to_string(slot);
  }
  const std::string identity = " fused " + spirv::hash_text(recipe).hex();
  return immortal<Table<Tunable>>().find_or_make(identity, [&] {
    return std::make_unique<Tunable>(spirv::fuse(pieces, parts.back()->summary.visits_elements), identity, true);
  });
}

KernelCode& specialised_kernel(const Tunable& kernel, const spirv::Rewrites& rewrites) {
  std::string description = describe(rewrites);
  if (kernel.is_fused) description = description.empty() ? "fused" : "fused, " + description;
  const std::string identity = kernel.identity + ' ' + description;
  return immortal<Table<KernelCode>>().find_or_make(identity, [&] {
    spirv::LinkedKernel variant = kernel.linked;
    spirv::specialise(variant, rewrites);
    return std::make_unique<KernelCode>(std::move(variant), identity, description);
  });
}

} // namespace spoke::core
