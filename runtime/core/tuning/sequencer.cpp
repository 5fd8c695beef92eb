// Decides whether consecutive launches may run as one.
#include "runtime/core/tuning/sequencer.hpp"

#include "runtime/core/kernel.hpp"
#include "runtime/core/launch.hpp"
#include "runtime/core/memory.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/tuning/notes.hpp"
#include "runtime/core/tuning/site.hpp"
#include "runtime/opencl/quirks.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

using spirv::ArgumentKind;
using Sequel = Tunable::Sequel;

constexpr std::size_t most_parts = 32, most_instructions = 3000, most_touches = 128;
/// With an offset for each pointer, these stay within the 1,024 bytes of arguments that every driver takes.
constexpr std::size_t most_slots = 60;
constexpr std::size_t most_explanations = 1024;
/// In instructions: about a millisecond of a CPU, and what a launch itself costs.
constexpr std::uint64_t least_work = 20'000'000, work_of_a_launch = 200'000;
/// A launch this large outlasts the time for which it may be held.
constexpr std::size_t large_items = std::size_t{1} << 20;

std::size_t items_in(const LaunchStep& step) {
  const Extents& extents = step.visited[0] != 0 ? step.visited : step.range;
  return extents[0] * extents[1] * extents[2];
}

/// Keeps the tuner away from kernels that a program hardly runs.
bool has_done_enough(const Tunable& kernel, const LaunchStep& step) {
  if (kernel.work.load(std::memory_order_relaxed) >= least_work || tuning_mode().is_forced) return true;
  const std::uint32_t loops =
      kernel.summary.loop_depth - (kernel.summary.visits_elements && kernel.summary.loop_depth != 0 ? 1 : 0);
  const std::uint64_t per_item = std::uint64_t{kernel.summary.instructions} << 9 * std::min(loops, 2U);
  return (kernel.work += work_of_a_launch + std::min<std::uint64_t>(items_in(step), least_work) * per_item) >=
         least_work;
}

spirv::Grid grid_of(const LaunchStep& step, bool visits_elements) {
  spirv::Grid grid{};
  for (std::size_t d = 0; d < 3; ++d) {
    const bool in_groups = step.has_groups && !visits_elements;
    grid[d] = static_cast<std::int64_t>(visits_elements ? step.visited[d] : in_groups ? step.local[d] : step.range[d]);
    grid[d + 3] = static_cast<std::int64_t>(in_groups ? step.range[d] / step.local[d] : 1);
  }
  return grid;
}

AddressRange memory_around(std::uint64_t pointer, const LaunchStep& step, Stream& stream) {
  if (pointer == 0) return {0, 0};
  for (const BoundBuffer& buffer : step.buffers)
    if (buffer.pointer == pointer) return {buffer.start, buffer.start + buffer.bytes};
  // A pointer to the start of one allocation may be meant as the end of another.
  std::optional<AddressRange> range;
  for (const std::uint64_t address : {pointer - 1, pointer}) {
    if (const std::optional<Allocation> found = find_allocation(reinterpret_cast<const void*>(address))) {
      const auto start = reinterpret_cast<std::uintptr_t>(found->start);
      range = {range ? range->begin : start, start + found->bytes};
    }
  }
  if (range) return *range;
  const std::size_t bytes = stream.temporaries().size_of(reinterpret_cast<const void*>(pointer));
  return bytes != 0 ? AddressRange{pointer, pointer + bytes} : AddressRange{};
}

bool are_aligned(std::span<const spirv::Argument> arguments, std::span<const std::uint64_t> words) {
  for (std::size_t i = 0; i < arguments.size(); ++i)
    if (arguments[i].kind == ArgumentKind::pointer && words[i] % spirv::variant_alignment != 0) return false;
  return true;
}

bool can_tune(const Capabilities& device) {
  namespace quirks = opencl::quirks;
  if (!tuning_mode().is_on || quirks::limits_control_flow(device)) return false;
  return tuning_mode().is_forced || (!quirks::invents_profiling_times(device) && !quirks::is_not_thread_safe(device));
}

} // namespace

Sequencer::Sequencer(Stream& stream) : stream_(stream), is_on_(can_tune(stream.device().capabilities())) {}

void Sequencer::look_at(const LaunchStep& step, Examined& examined) {
  const Tunable* kernel = step.kernel->code.tunable();
  const Variant& variant = step.kernel->variant;
  const bool is_plain = kernel != nullptr && variant.narrow_ids && variant.address_use == spirv::AddressUse::none &&
                        (step.has_groups || !kernel->summary.knows_groups) &&
                        (step.visited[0] != 0 || !kernel->summary.visits_elements);
  examined.kernel = is_plain && has_done_enough(*kernel, step) ? kernel : nullptr;
  if (is_plain && examined.kernel == nullptr) ++open_decisions_;
  if (examined.kernel == nullptr) return;
  examined.arguments.clear();
  for (const spirv::Argument& argument : kernel->linked.manifest.arguments) {
    std::uint64_t word = argument.kind == ArgumentKind::launch_range ? step.range[argument.offset] : 0;
    if (argument.kind == ArgumentKind::value || argument.kind == ArgumentKind::pointer ||
        argument.kind == ArgumentKind::maybe_pointer)
      std::memcpy(&word, step.closure.data() + argument.offset,
                  argument.kind == ArgumentKind::value ? argument.size : 8);
    examined.arguments.push_back(word);
  }
  const auto where = std::pair(&step, &stream_);
  examined.footprint.measure(
      kernel->summary, examined.arguments, grid_of(step, kernel->summary.visits_elements),
      [&where](std::uint64_t pointer) { return memory_around(pointer, *where.first, *where.second); });
}

const char* Sequencer::obstacle_to_joining(const LaunchStep& step, bool is_in_replay) const {
  if (interruption_ != nullptr) return interruption_;
  if (!tuning_mode().fuse) return "SPOKE_TUNE leaves fusion out";
  if (!stream_.may_hold() && !is_in_replay) return "the queue shows when each launch runs";
  if (run_.kernel->obstacle_to_fusion != nullptr) return run_.kernel->obstacle_to_fusion;
  const spirv::Summary& summary = next_.kernel->summary;
  if (summary.visits_elements) {
    if (summary.has_atomics || summary.has_other_accesses)
      return "the reduction has atomics, or follows stored pointers";
    if (has_groups_ || step.visited != range_) return "their ranges differ";
  } else {
    if (next_.kernel->obstacle_to_fusion != nullptr) return next_.kernel->obstacle_to_fusion;
    if (step.range != range_ || step.dimensions != dimensions_) return "their ranges differ";
    if (step.has_groups != has_groups_ || (has_groups_ && step.local != local_)) return "their work-groups differ";
    if (!has_groups_ && step.kernel->code.checks_range() != last_kernel_->code.checks_range())
      return "their ranges differ";
  }
  return run_.footprint.conflict_with(next_.footprint, summary.visits_elements);
}

bool Sequencer::has_room_for(const Tunable& kernel) const {
  return instructions_ + kernel.summary.instructions <= most_instructions &&
         run_.footprint.touches().size() + kernel.summary.accesses.size() <= most_touches &&
         words_.size() + kernel.linked.manifest.arguments.size() <= most_slots;
}

void Sequencer::explain(const LaunchStep& step, const char* obstacle) {
  const bool is_new =
      explained_.size() < most_explanations && explained_.insert({run_.kernel, next_.kernel, obstacle}).second;
  if (!is_new && !tracing()) return;
  const std::string &first = run_.kernel->linked.manifest.name, &second = step.kernel->code.manifest().name;
  std::string reason = obstacle;
  if (obstacle == run_.kernel->obstacle_to_fusion)
    reason = "the first " + reason;
  else if (obstacle == next_.kernel->obstacle_to_fusion)
    reason = "the second " + reason;
  const TraceSpan span("not fused", [&] { return first + " and " + second + ": " + reason; });
  if (is_new && !tuning_mode().is_forced)
    take_note(run_.kernel->identity, {"before " + second, "not fused: " + reason});
}

bool Sequencer::examine(const LaunchStep& step, bool is_in_replay) {
  if (!is_on_) return true;
  look_at(step, next_);
  if (run_.kernel == nullptr || next_.kernel == nullptr) return held_.empty();
  const char* obstacle = obstacle_to_joining(step, is_in_replay);
  if (obstacle != nullptr) explain(step, obstacle);
  // The last of a long run may well lead the next one.
  const Sequel sequel = obstacle == nullptr ? Sequel::fusable : Sequel::none;
  if ((obstacle == nullptr || bound_.size() <= 1 || run_.kernel->sequel == Sequel::unknown) &&
      run_.kernel->sequel != sequel)
    run_.kernel->sequel = sequel;
  return held_.empty() || (obstacle == nullptr && has_room_for(*next_.kernel));
}

bool Sequencer::may_lead() const {
  return next_.kernel != nullptr && next_.kernel->obstacle_to_fusion == nullptr && held_.size() + 1 < most_parts;
}

bool Sequencer::expects_sequel(const LaunchStep& step) const {
  if (!may_lead()) return false;
  const Sequel sequel = next_.kernel->sequel;
  return sequel == Sequel::fusable || (sequel == Sequel::unknown && items_in(step) >= large_items) ||
         tuning_mode().is_forced;
}

/// Equal pointers share a slot, so that a driver sees a load follow a store. So do all of a repeated launch's
/// arguments.
void Sequencer::assign_slots(const LaunchStep& step) {
  const std::vector<spirv::Argument>& arguments = step.kernel->code.manifest().arguments;
  const auto is_repeated = [&](const Part& part) {
    return part.kernel == next_.kernel &&
           std::ranges::equal(std::span(slots_).subspan(part.first_slot, arguments.size()), next_.arguments, {},
                              [&](std::uint32_t slot) { return words_[slot]; });
  };
  const auto earlier = std::ranges::find_if(bound_, is_repeated);
  const std::size_t repeated = earlier != bound_.end() ? earlier->first_slot : SIZE_MAX;
  bound_.push_back({next_.kernel, slots_.size()});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const spirv::Argument& argument = arguments[i];
    const auto can_share = [&](std::size_t slot) {
      return kinds_[slot].kind == argument.kind && words_[slot] == next_.arguments[i] &&
             (argument.kind == ArgumentKind::pointer ||
              (argument.kind == ArgumentKind::launch_range && kinds_[slot].offset == argument.offset));
    };
    std::size_t slot = repeated != SIZE_MAX ? slots_[repeated + i] : 0;
    while (repeated == SIZE_MAX && slot < words_.size() && !can_share(slot)) ++slot;
    if (slot == words_.size()) {
      words_.push_back(next_.arguments[i]);
      kinds_.push_back(argument);
    }
    slots_.push_back(slot);
  }
}

void Sequencer::add_to_run(const LaunchStep& step) {
  interruption_ = nullptr;
  last_kernel_ = step.kernel;
  if (!held_.empty()) {
    assign_slots(step);
    run_.kernel = next_.kernel;
    run_.footprint.add(next_.footprint);
    instructions_ += next_.kernel->summary.instructions;
    return;
  }
  std::swap(run_, next_);
  dimensions_ = step.dimensions;
  range_ = step.range;
  local_ = step.local;
  has_groups_ = step.has_groups;
}

void Sequencer::hold(const LaunchStep& step) {
  if (held_.empty()) {
    bound_.clear();
    slots_.clear();
    words_.clear();
    kinds_.clear();
    assign_slots(step);
    instructions_ = next_.kernel->summary.instructions;
  }
  add_to_run(step);
  held_.push_back(step);
}

void Sequencer::send_alone(const LaunchStep& step, const Examined& examined, opencl::CommandQueue& queue,
                           bool may_time) {
  if (examined.kernel == nullptr) return enqueue_launch(step, stream_, queue);
  const LaunchStep* const part = &step;
  const PointerFacts pointers{
      spirv::obstacle_to_no_alias(examined.kernel->summary) == nullptr && examined.footprint.has_no_alias(),
      examined.footprint.is_contiguous(), are_aligned(examined.kernel->linked.manifest.arguments, examined.arguments)};
  const Run run{{&part, 1}, examined.arguments, {}, pointers};
  const auto as_written = [this](const LaunchStep& own, opencl::CommandQueue& on) { enqueue_launch(own, stream_, on); };
  Site* site = Site::of(run);
  if (site == nullptr) return as_written(step, queue);
  if (!site->launch(run, stream_, queue, may_time, as_written) && may_time) ++open_decisions_;
}

void Sequencer::send(const LaunchStep* step, bool may_time) {
  if (held_.empty()) bound_.clear();
  if (step != nullptr && is_on_) add_to_run(*step);
  if (held_.empty()) return send_alone(*step, run_, stream_.driver(), may_time);
  const std::unique_ptr<std::vector<LaunchStep>, void (*)(std::vector<LaunchStep>*)> forget(
      &held_, [](std::vector<LaunchStep>* steps) { steps->clear(); });
  if (held_.size() == 1 && step == nullptr) return send_alone(held_.front(), run_, stream_.driver(), may_time);

  parts_.clear();
  for (const LaunchStep& part : held_) parts_.push_back(&part);
  if (step != nullptr) parts_.push_back(step);
  const PointerFacts pointers{!run_.kernel->summary.visits_elements && run_.footprint.has_no_alias(),
                              run_.footprint.is_contiguous(), are_aligned(kinds_, words_)};
  const Run run{parts_, words_, slots_, pointers};
  const auto by_itself = [this](const LaunchStep& part, opencl::CommandQueue& queue) {
    look_at(part, spare_);
    send_alone(part, spare_, queue, false);
  };
  if (Site* site = Site::of(run); site == nullptr) {
    for (const LaunchStep* part : parts_) by_itself(*part, stream_.driver());
  } else if (!site->launch(run, stream_, stream_.driver(), may_time, by_itself)) {
    ++open_decisions_;
  }
}

} // namespace spoke::core
