// The words in which a stream's kernels report the traps that they reached.
#include "runtime/core/traps.hpp"

#include "runtime/core/kernel.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

std::string describe_trap(const KernelCode& code, std::uint32_t found) {
  if (found == spirv::cut_loop_trap)
    return "the results of " + code.title() +
           " are wrong: this driver ends a work-item's loops after 65,535 turns in all. Spread the work over more "
           "work-items or launches, or choose another device";
  if (found == spirv::stray_address_trap)
    return code.title() + " followed a pointer outside the allocations that its captures point into, so its results "
                          "are wrong. The pointer is invalid, or the kernel needs pointers stored in device memory "
                          "(SVM or USM), and the device has only plain buffers";
  if (found == spirv::deep_branch_trap)
    return "the results of " + code.title() +
           " are wrong: this driver ignores branches that are nested more than 80 deep, as in a long switch or a long "
           "run of early returns. Split the kernel, or choose another device";
  const std::vector<spirv::Trap>& traps = code.manifest().traps;
  const auto trap = std::ranges::find(traps, found, &spirv::Trap::code);
  return "a work-item of " + code.title() +
         " stopped: " + (trap != traps.end() ? trap->message : "trap " + std::to_string(found));
}

} // namespace

void Traps::copy_now(void* to, const void* from) {
  courier_->copy(to, from, sizeof(std::uint32_t));
  courier_->finish();
}

std::uint32_t Traps::read(std::uint32_t* record) {
  if (!courier_) return std::atomic_ref(*record).load();
  std::uint32_t code = 0;
  copy_now(&code, record);
  return code;
}

void Traps::clear(std::uint32_t* record) {
  const std::uint32_t zero = 0;
  if (courier_)
    copy_now(record, &zero);
  else
    std::atomic_ref(*record).store(zero);
}

std::uint32_t* Traps::record_for(const KernelCode& code, std::uint64_t position) {
  constexpr std::size_t records_per_page = 1024;
  const std::lock_guard lock(mutex_);
  if (const auto known = records_.find(&code); known != records_.end()) {
    known->second.launched_at = position;
    return known->second.word;
  }
  if (!courier_ && device_.capabilities().migrates_memory()) courier_.emplace(device_.driver(), false);
  const MemoryKind kind = courier_ ? MemoryKind::device : MemoryKind::host;
  if (records_.size() == pages_.size() * records_per_page)
    pages_.push_back(require_memory(&device_, kind, records_per_page * sizeof(std::uint32_t)));
  auto* record = reinterpret_cast<std::uint32_t*>(pages_.back().get()) + records_.size() % records_per_page;
  clear(record);
  records_[&code] = {record, position, 0};
  return record;
}

std::vector<std::exception_ptr> Traps::take_errors(std::uint64_t reached) {
  std::vector<std::exception_ptr> errors;
  const std::lock_guard lock(mutex_);
  if (opencl::drivers_abandoned()) return errors;
  for (auto& [code, record] : records_) {
    if (record.launched_at <= record.read_at) continue;
    std::uint32_t found = 0;
    try {
      found = read(record.word);
      if (found != 0) clear(record.word);
      record.read_at = reached;
    } catch (const Error&) {
      errors.push_back(std::current_exception());
    }
    const ErrorKind kind = found == spirv::stray_address_trap ? ErrorKind::kernel_not_supported : ErrorKind::kernel;
    if (found != 0) errors.push_back(std::make_exception_ptr(Error(kind, describe_trap(*code, found))));
  }
  return errors;
}

} // namespace spoke::core
