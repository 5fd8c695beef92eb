// Short-lived device memory for the commands of one stream.
#include "runtime/core/temporary_pool.hpp"

#include <algorithm>
#include <bit>

namespace spoke::core {

Temporary TemporaryPool::take(std::size_t bytes) {
  const std::size_t size_class = std::bit_width(std::clamp<std::size_t>(bytes, 4096, SIZE_MAX / 2) - 1);
  const std::lock_guard lock(mutex_);
  std::vector<RawMemory>& spare = spare_[size_class];
  if (spare.empty()) spare.push_back(require_memory(&device_, MemoryKind::device, std::size_t{1} << size_class));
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
  for (std::vector<RawMemory>& spare : spare_) spare.clear();
}

} // namespace spoke::core
