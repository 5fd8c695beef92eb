// Short-lived device memory for the commands of one stream.
#include "runtime/core/temporary_pool.hpp"

#include <algorithm>
#include <bit>

namespace spoke::core {

Temporary TemporaryPool::take(std::size_t bytes) {
  const std::size_t size_class = std::bit_width(std::clamp<std::size_t>(bytes, 4096, SIZE_MAX / 2) - 1);
  const std::lock_guard lock(mutex_);
  std::vector<RawMemory>& spare = spare_[size_class];
  if (spare.empty()) {
    spare.push_back(require_memory(&device_, MemoryKind::device, std::size_t{1} << size_class));
    sizes_[spare.back().get()] = std::size_t{1} << size_class;
  }
  RawMemory block = std::move(spare.back());
  spare.pop_back();
  void* address = block.get();
  return {address, std::shared_ptr<void>(address, [this, &spare, block = std::move(block)](void*) mutable {
            const std::lock_guard returning(mutex_);
            spare.push_back(std::move(block));
          })};
}

void TemporaryPool::clear() {
  const std::lock_guard lock(mutex_);
  for (std::vector<RawMemory>& spare : spare_) {
    for (const RawMemory& block : spare) sizes_.erase(block.get());
    spare.clear();
  }
}

std::size_t TemporaryPool::size_of(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto found = sizes_.find(address);
  return found != sizes_.end() ? found->second : 0;
}

} // namespace spoke::core
