// Picks the stream for a copy.
#include "runtime/core/copy_lanes.hpp"

#include "runtime/core/kernel.hpp"
#include "runtime/core/memory.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

/// A shorter copy takes less time than two driver queues take to wait for each other.
constexpr std::size_t least_bytes = std::size_t{1} << 20;
constexpr std::size_t most_pointers = 32;

const Copy* large_copy_in(const Submission& submission, const Batch& batch) {
  if (batch.steps.size() != 1 || !submission.requirements.empty() || submission.after_all) return nullptr;
  const auto* copy = std::get_if<Copy>(&batch.steps.front());
  return copy != nullptr && copy->extents[0] >= least_bytes && copy->extents[1] * copy->extents[2] == 1 ? copy
                                                                                                        : nullptr;
}

const void* start_of(const Place& place) { return static_cast<const std::byte*>(place.pointer) + place.offset; }

} // namespace

CopyLanes::~CopyLanes() {
  for (Stream* lane : lanes_)
    if (lane != nullptr) lane->give_back();
}

void CopyLanes::note_pointers(const Batch& batch) {
  const auto note = [&](const void* pointer) {
    if (pointers_.size() >= most_pointers) pointers_ = {nullptr};
    if (std::ranges::count(pointers_, pointer) == 0) pointers_.push_back(pointer);
  };
  for (const Step& step : batch.steps) {
    const auto* launch = std::get_if<LaunchStep>(&step);
    if (launch == nullptr || launch->kernel->code.manifest().has(spirv::Feature::indirect_access)) return note(nullptr);
    for (const spirv::Argument& argument : launch->kernel->code.manifest().arguments) {
      if (argument.kind != spirv::ArgumentKind::pointer) continue;
      std::uint64_t word = 0;
      std::memcpy(&word, launch->closure.data() + argument.offset, sizeof word);
      if (const auto* pointer = reinterpret_cast<const void*>(word); word != 0 && !is_token(word)) note(pointer);
    }
  }
}

bool CopyLanes::may_be_in_use(const void* start) const {
  const auto allocation_of = [](const void* pointer) { return find_allocation(pointer).value_or(Allocation()).start; };
  // All of the host's own memory counts as one allocation.
  return std::ranges::any_of(pointers_, [&, own = allocation_of(start)](const void* pointer) {
    return pointer == nullptr || allocation_of(pointer) == own;
  });
}

Stream* CopyLanes::stream_for(const Submission& submission, const Batch& batch, Stream& own) {
  names_dependencies_ |= !submission.dependencies.empty();
  const Copy* copy = large_copy_in(submission, batch);
  if (!names_dependencies_) {
    if (own.is_known_idle()) pointers_.clear();
    if (copy == nullptr || pointers_.empty() || may_be_in_use(start_of(copy->from)) ||
        may_be_in_use(start_of(copy->to))) {
      note_pointers(batch);
      return nullptr;
    }
  }
  if (copy == nullptr) return nullptr;
  const TraceSpan span("copy beside kernels");
  const std::optional<Allocation> target = find_allocation(start_of(copy->to));
  Stream*& lane = lanes_[target && target->kind == MemoryKind::device ? 0 : 1];
  if (lane == nullptr) lane = &Stream::lease(device_, profiling_);
  return lane;
}

} // namespace spoke::core
