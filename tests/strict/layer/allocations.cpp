// Protects the pages of allocations, and explains the faults that follow.
#include "tests/strict/layer/allocations.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <map>
#include <utility>

namespace strict {
namespace {

constexpr std::size_t page = 4096;
constexpr int read_write = PROT_READ | PROT_WRITE;

std::size_t round_up(std::size_t number, std::size_t unit) { return (number + unit - 1) / unit * unit; }
/// One page more, which stays closed, catches overruns.
std::size_t reserved_bytes(std::size_t bytes) { return round_up(bytes, page) + page; }

struct State {
  std::map<const char*, Allocation> allocations;
  /// Those with a map that the host has not waited for.
  std::set<const Allocation*> being_mapped;
};

State& state() { return immortal<State>(); }

std::atomic<const RunningKernel*> running{nullptr};

Allocation* find_with_guard(const void* pointer) {
  const auto after = state().allocations.upper_bound(static_cast<const char*>(pointer));
  if (after == state().allocations.begin()) return nullptr;
  Allocation& allocation = std::prev(after)->second;
  return allocation.offset_of(pointer) < reserved_bytes(allocation.bytes) ? &allocation : nullptr;
}

bool host_can_reach(const Allocation& allocation, std::size_t offset, std::size_t bytes, bool writes) {
  if (!allocation.is_on_device()) return offset + bytes <= allocation.bytes;
  return std::ranges::any_of(allocation.mappings, [&](const Mapping& map) {
    return host_has_seen(map.moment) && (map.writable || !writes) && offset >= map.offset &&
           offset + bytes <= map.offset + map.bytes;
  });
}

[[noreturn]] void refuse_host_access(const Allocation& allocation, std::size_t offset) {
  const char* why = offset >= allocation.bytes            ? "past its end"
                    : allocation.kind == Kind::device_usm ? "which only the device can reach"
                                                          : "which is not mapped";
  for (const Mapping& map : allocation.mappings)
    if (offset - map.offset < map.bytes)
      why = host_has_seen(map.moment) ? "which is mapped only for reading" : "before waiting for its map";
  refuse("the host touched byte ", offset, " of ", allocation, ", ", why);
}

[[noreturn]] void refuse_kernel_access(const RunningKernel& kernel, Allocation& allocation, std::size_t offset) {
  current_call = "clEnqueueNDRangeKernel";
  refuse("kernel ", kernel.name, " touched byte ", offset, " of ", allocation, ", ",
         offset >= allocation.bytes              ? "past its end"
         : kernel.declared.contains(&allocation) ? "which is mapped"
                                                 : "which the launch did not declare");
}

/// Intel's driver compiles into anonymous memory, and PoCL into a library for each kernel.
bool is_kernel_code(const ucontext_t& context) {
  Dl_info found{};
  return dladdr(reinterpret_cast<void*>(context.uc_mcontext.gregs[REG_RIP]), &found) == 0 ||
         (found.dli_sname != nullptr && std::strstr(found.dli_sname, "_pocl_kernel") != nullptr);
}

struct sigaction earlier_handler;

void on_fault(int, siginfo_t* fault, void* context) {
  // A thread of the host waits here for the launch to end. One of the kernel's would wait for ever.
  std::unique_lock lock(mutex(), std::defer_lock);
  if (running == nullptr || !is_kernel_code(*static_cast<ucontext_t*>(context)))
    static_cast<void>(lock.try_lock_for(std::chrono::seconds(60)));

  Allocation* allocation = find_with_guard(fault->si_addr);
  if (allocation == nullptr) {
    // The access is tried again under the earlier handler, which may pass it back here.
    static std::atomic<bool> passed_on{false};
    if (passed_on.exchange(true))
      std::signal(SIGSEGV, SIG_DFL);
    else
      sigaction(SIGSEGV, &earlier_handler, nullptr);
    return;
  }
  const std::size_t offset = allocation->offset_of(fault->si_addr);
  if (const RunningKernel* kernel = running) refuse_kernel_access(*kernel, *allocation, offset);

  // The page may have been closed only for a launch, so an access that might be right gets one try after each.
  static thread_local std::pair<void*, std::uint64_t> last_try;
  const std::pair this_try{fault->si_addr, traffic.launches};
  if (host_can_reach(*allocation, offset, 1, false) && std::exchange(last_try, this_try) != this_try) return;
  current_call = allocation->kind == Kind::coarse_svm ? "clEnqueueSVMMap" : "host access";
  refuse_host_access(*allocation, offset);
}

/// Test frameworks and the drivers' compilers install handlers of their own at any time.
void catch_faults() {
  struct sigaction ours{}, before{};
  ours.sa_sigaction = on_fault;
  ours.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &ours, &before);
  if (before.sa_sigaction != on_fault) earlier_handler = before;
}

void protect(const Allocation& allocation, std::size_t offset, std::size_t bytes, int access) {
  const std::size_t first = offset / page * page;
  if (mprotect(allocation.start + first, round_up(offset + bytes, page) - first, access) != 0)
    refuse("the layer cannot protect ", allocation, ": ", std::strerror(errno));
}

bool is_closed(const Allocation& allocation) { return allocation.is_on_device() && allocation.mappings.empty(); }

} // namespace

std::ostream& operator<<(std::ostream& out, const Allocation& allocation) {
  constexpr std::array kinds{"coarse-grained", "fine-grained", "device", "host", "shared"};
  return out << "the " << kinds[static_cast<std::size_t>(allocation.kind)] << " allocation of " << allocation.bytes
             << " bytes at " << static_cast<void*>(allocation.start);
}

void poison(void* start, std::size_t bytes) {
  // Touching all of a huge allocation would make the system provide it.
  std::memset(start, 0xA5, std::min<std::size_t>(bytes, 1 << 20));
}

void* allocate(Kind kind, std::size_t bytes, std::size_t alignment) {
  const std::size_t slack = alignment > page ? alignment : 0, kept = reserved_bytes(bytes);
  void* pages = mmap(nullptr, kept + slack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  char* start = reinterpret_cast<char*>(round_up(reinterpret_cast<std::uintptr_t>(pages), std::max(alignment, page)));
  const std::size_t before = start - static_cast<char*>(pages);
  if (before != 0) munmap(pages, before);
  if (before != slack) munmap(start + kept, slack - before);

  const Lock lock;
  const Allocation& allocation = state().allocations.emplace(start, Allocation{start, bytes, kind}).first->second;
  open_for_copy(allocation);
  poison(start, bytes);
  protect_for_host(allocation);
  return start;
}

void release(void* start) {
  const Lock lock;
  const Allocation* allocation = find_allocation(start);
  if (allocation == nullptr || allocation->start != start) refuse(start, " is not the start of a live allocation");
  munmap(start, reserved_bytes(allocation->bytes));
  state().being_mapped.erase(allocation);
  state().allocations.erase(static_cast<char*>(start));
}

Allocation* find_allocation(const void* pointer) {
  Allocation* allocation = find_with_guard(pointer);
  return allocation != nullptr && allocation->offset_of(pointer) <= allocation->bytes ? allocation : nullptr;
}

std::vector<Allocation*> all_allocations() {
  std::vector<Allocation*> all;
  all.reserve(state().allocations.size());
  for (auto& [start, allocation] : state().allocations) all.push_back(&allocation);
  return all;
}

void require_unmapped(const Command& command, const Allocation& allocation, std::size_t offset, std::size_t bytes,
                      bool writes) {
  for (const Mapping& map : allocation.mappings)
    if ((writes || map.writable) && offset < map.offset + map.bytes && map.offset < offset + bytes)
      refuse("the command reaches ", allocation, ", which is mapped");
  if (!command.follows(allocation.last_unmap))
    refuse("the command reaches ", allocation, ", but does not wait for its unmapping on another queue");
}

void require_host_access(const void* pointer, std::size_t bytes, bool writes) {
  const Allocation* allocation = find_allocation(pointer);
  if (allocation != nullptr && !host_can_reach(*allocation, allocation->offset_of(pointer), bytes, writes))
    refuse_host_access(*allocation, allocation->offset_of(pointer));
}

void open_for_copy(const Allocation& allocation) { protect(allocation, 0, allocation.bytes, read_write); }

void protect_for_host(const Allocation& allocation) {
  catch_faults();
  const bool is_all_writable = host_can_reach(allocation, 0, allocation.bytes, true);
  protect(allocation, 0, allocation.bytes, is_all_writable ? read_write : PROT_NONE);
  state().being_mapped.erase(&allocation);
  // Maps may share a page, which then gets the wider access.
  for (const bool writable : {false, true})
    for (const Mapping& map : allocation.mappings) {
      if (!host_has_seen(map.moment))
        state().being_mapped.insert(&allocation);
      else if (map.writable == writable && !is_all_writable)
        protect(allocation, map.offset, map.bytes, writable ? read_write : PROT_READ);
    }
}

void open_finished_maps() {
  for (const Allocation* allocation : std::exchange(state().being_mapped, {})) protect_for_host(*allocation);
}

RunningKernel::RunningKernel(std::string name, std::set<Allocation*> declared)
    : name(std::move(name)), declared(std::move(declared)) {
  catch_faults();
  running = this;
  for (auto& [start, allocation] : state().allocations) {
    if (this->declared.contains(&allocation)) {
      open_for_copy(allocation);
      if (allocation.kind != Kind::coarse_svm) continue;
      for (const Mapping& map : allocation.mappings) protect(allocation, map.offset, map.bytes, PROT_READ);
    } else if (!is_closed(allocation)) {
      protect(allocation, 0, allocation.bytes, PROT_NONE);
    }
  }
}

RunningKernel::~RunningKernel() {
  for (auto& [start, allocation] : state().allocations)
    if (declared.contains(&allocation) || !is_closed(allocation)) protect_for_host(allocation);
  running = nullptr;
}

} // namespace strict
