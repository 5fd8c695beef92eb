// The device commands of one submission, checked and ready for the driver.
#include "runtime/core/batch.hpp"

#include "runtime/core/borrowing.hpp"
#include "runtime/core/kernel.hpp"
#include "runtime/core/launch.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

bool is_empty(const Extents& extents) { return extents[0] == 0 || extents[1] == 0 || extents[2] == 0; }

void check_place(const Place& place, const char* role) {
  if (place.requirement < 0 && place.pointer == nullptr)
    throw Error(ErrorKind::invalid, std::string("the ") + role + " is a null pointer");
}

void bind_place(Place& place, std::span<void* const> addresses) {
  if (place.requirement >= std::ssize(addresses))
    throw Error(ErrorKind::invalid, "a copy or fill names a buffer that its submission does not require");
  const void* base = place.requirement >= 0 ? addresses[place.requirement] : place.pointer;
  place = {static_cast<const std::byte*>(base) + place.offset, -1, 0, place.row_pitch, place.slice_pitch};
}

/// On a device that borrows host memory. Its driver copies plain host memory just as well.
Placement placement_for(std::span<const Step> steps) {
  if (std::ranges::all_of(steps, [](const Step& step) { return std::holds_alternative<Copy>(step); }))
    return Placement::on_host;
  const auto can_borrow = [](const Step& step) {
    const auto* launch = std::get_if<LaunchStep>(&step);
    return launch != nullptr ? launch->can_borrow : std::holds_alternative<FillStep>(step);
  };
  return std::ranges::all_of(steps, can_borrow) ? Placement::borrowed : Placement::on_device;
}

} // namespace

void Batch::add(std::span<const Command> commands, std::span<const Requirement> requirements, Device& device) {
  std::pmr::memory_resource* memory = steps.get_allocator().resource();
  steps.reserve(steps.size() + commands.size());
  for (const Command& command : commands) {
    if (const auto* launch = std::get_if<Launch>(&command)) {
      if (!is_empty(launch->global)) steps.emplace_back(prepare_launch(*launch, requirements, device, memory));
    } else if (const auto* copy = std::get_if<Copy>(&command)) {
      if (is_empty(copy->extents)) continue;
      check_place(copy->from, "source of a copy");
      check_place(copy->to, "destination of a copy");
      steps.emplace_back(*copy);
    } else if (const auto& fill = std::get<Fill>(command); !is_empty(fill.extents)) {
      check_place(fill.to, "destination of a fill");
      if (fill.pattern.empty() || fill.extents[0] % fill.pattern.size() != 0)
        throw Error(ErrorKind::invalid, "a fill of " + std::to_string(fill.extents[0]) +
                                            " bytes is not a whole number of " + std::to_string(fill.pattern.size()) +
                                            "-byte patterns");
      steps.emplace_back(FillStep{fill.to, {fill.pattern.begin(), fill.pattern.end(), memory}, fill.extents});
    }
  }
  if (!requirements.empty() && borrows_host_memory(device)) placement = placement_for(steps);
}

void Batch::bind(std::span<const Requirement> requirements, std::span<void* const> addresses) {
  for (Step& step : steps) {
    if (auto* launch = std::get_if<LaunchStep>(&step)) {
      replace_tokens(*launch, requirements, addresses);
    } else if (auto* copy = std::get_if<Copy>(&step)) {
      bind_place(copy->from, addresses);
      bind_place(copy->to, addresses);
    } else {
      bind_place(std::get<FillStep>(step).to, addresses);
    }
  }
}

} // namespace spoke::core
