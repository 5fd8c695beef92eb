// Memory behind pointers. The layer owns its pages, and keeps them closed to whoever has no right to them just now.
#pragma once

#include "tests/strict/layer/queues.hpp"

#include <set>
#include <vector>

namespace strict {

enum class Kind : std::uint8_t { coarse_svm, fine_svm, device_usm, host_usm, shared_usm };

struct Mapping {
  std::size_t offset, bytes;
  bool writable;
  Moment moment;
};

struct Allocation {
  char* start;
  std::size_t bytes;
  Kind kind;
  std::vector<Mapping> mappings{};
  Moment last_unmap{};

  bool is_on_device() const { return kind == Kind::coarse_svm || kind == Kind::device_usm; }
  std::size_t offset_of(const void* pointer) const { return static_cast<const char*>(pointer) - start; }
};

std::ostream& operator<<(std::ostream& out, const Allocation& allocation);

/// Null if the system has no room.
void* allocate(Kind kind, std::size_t bytes, std::size_t alignment);
void release(void* start);
/// Overwrites memory whose contents OpenCL leaves undefined.
void poison(void* start, std::size_t bytes);

/// The allocation that holds the address or ends at it, or null.
Allocation* find_allocation(const void* pointer);
std::vector<Allocation*> all_allocations();

/// Refuses a command on a range that is mapped, or whose unmapping the command does not follow.
/// The device may read what is mapped only for reading.
void require_unmapped(const Command& command, const Allocation& allocation, std::size_t offset, std::size_t bytes,
                      bool writes);
/// Refuses host memory for a command if the host itself could not touch it.
void require_host_access(const void* pointer, std::size_t bytes, bool writes);

void open_for_copy(const Allocation& allocation);
/// Gives the host exactly the access that it has a right to.
void protect_for_host(const Allocation& allocation);
void open_finished_maps();

/// While it lives, the declared allocations are open and all others are closed.
class RunningKernel {
public:
  RunningKernel(std::string name, std::set<Allocation*> declared);
  RunningKernel(const RunningKernel&) = delete;
  RunningKernel& operator=(const RunningKernel&) = delete;
  ~RunningKernel();

  const std::string name;
  const std::set<Allocation*> declared;
};

} // namespace strict
