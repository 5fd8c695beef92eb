// Allocations, copies and fills.
#include "runtime/c/calls.hpp"

#include "runtime/core/error.hpp"
#include "runtime/sycl/command_group.hpp"

#include <spoke/async_memory.hpp>

using namespace spoke::c;

namespace {

void check_extent(const char* name, const void* pointer, size_t bytes) {
  if (bytes == 0) return;
  if (const size_t room = spoke::detail::bytes_after(named(pointer, name)); bytes > room)
    refuse(std::string(name) + " needs " + std::to_string(bytes) + " bytes, but its allocation ends after " +
           std::to_string(room));
}

} // namespace

spoke_status spoke_allocate(spoke_queue* queue, spoke_memory kind, size_t bytes, void** pointer) {
  return call([&] {
    constexpr std::array kinds{sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host};
    named(pointer, "pointer");
    if (kind < 0 || kind >= std::ssize(kinds)) refuse_value("kind", kind);
    void* memory = sycl::malloc(bytes, spoke::queue_of(queue), kinds[kind]);
    if (memory == nullptr && bytes != 0)
      throw sycl::exception(sycl::errc::memory_allocation,
                            "there is no room for " + spoke::core::describe_bytes(bytes));
    *pointer = memory;
  });
}

spoke_status spoke_free(spoke_queue* queue, void* pointer) {
  return call([&] { sycl::free(pointer, spoke::queue_of(queue)); });
}

spoke_status spoke_copy(spoke_queue* queue, void* to, const void* from, size_t bytes) {
  return call([&] {
    check_extent("to", to, bytes);
    check_extent("from", from, bytes);
    spoke::queue_of(queue).memcpy(to, from, bytes);
  });
}

spoke_status spoke_fill(spoke_queue* queue, void* to, const void* pattern, size_t pattern_bytes, size_t count) {
  return call([&] {
    if (pattern_bytes == 0) refuse_value("pattern_bytes", 0);
    const size_t bytes = spoke::detail::bytes_of(count, pattern_bytes);
    check_extent("to", to, bytes);
    spoke::detail::CommandGroup group(spoke::detail::state_of(spoke::queue_of(queue)));
    group.add(spoke::core::Fill{
        {to}, {static_cast<const std::byte*>(named(pattern, "pattern")), pattern_bytes}, {bytes, 1, 1}});
    group.submit();
  });
}
