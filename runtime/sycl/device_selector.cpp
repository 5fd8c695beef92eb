// Scores devices and picks the best.
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/device_selector.hpp>

namespace spoke::detail {

core::Device* best_device(callback<int, const sycl::device&> score, const sycl::context* among) {
  // This also explains a missing driver or a bad SPOKE_DEVICE, before any selector is blamed.
  core::Device* const preferred = &core_of(sycl::device());
  core::Device* best = nullptr;
  int best_score = -1;
  for (core::Device* candidate : among ? core_of(*among)->devices() : core::devices()) {
    const int points = score(wrap(*candidate));
    const bool is_better = points > best_score || (points >= 0 && points == best_score && candidate == preferred);
    if (is_better && candidate->opens()) {
      best = candidate;
      best_score = points;
    }
  }
  if (best) return &best->original();
  if (among) {
    for (core::Device* outsider : core::devices())
      if (score(wrap(*outsider)) >= 0)
        fail(sycl::errc::invalid, "The selector accepts no device of the queue's context. Make the context from the "
                                  "device that the selector picks, or leave the context out.");
  }
  fail(sycl::errc::runtime, "The selector accepts no device. Use default_selector_v, or install the OpenCL driver of "
                            "the device that you want.\n" +
                                core::describe_devices());
}

aspect_filter::aspect_filter(const std::vector<sycl::aspect>& wanted, const std::vector<sycl::aspect>& denied) {
  for (const sycl::aspect feature : wanted) wanted_ |= bit(feature);
  for (const sycl::aspect feature : denied) denied_ |= bit(feature);
}

int aspect_filter::operator()(const sycl::device& candidate) const {
  unsigned present = 0;
  for (const sycl::aspect feature : candidate.get_info<sycl::info::device::aspects>()) present |= bit(feature);
  const bool accepted = (present & wanted_) == wanted_ && (present & denied_) == 0;
  return accepted ? sycl::default_selector_v(candidate) : -1;
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;
namespace core = spoke::core;

int default_selector_v(const device& candidate) {
  if (candidate != device()) return core::preference(capabilities_of(candidate));
  int highest = 0;
  for (const core::Device* rival : core::devices())
    highest = std::max(highest, core::preference(rival->capabilities()));
  return highest + 1;
}

int cpu_selector_v(const device& candidate) { return candidate.is_cpu() ? default_selector_v(candidate) : -1; }
int gpu_selector_v(const device& candidate) { return candidate.is_gpu() ? default_selector_v(candidate) : -1; }
int accelerator_selector_v(const device& candidate) {
  return candidate.is_accelerator() ? default_selector_v(candidate) : -1;
}

aspect_filter aspect_selector(const std::vector<aspect>& wanted) { return {wanted, {}}; }

device_selector::~device_selector() = default;

device device_selector::select_device() const { return device(*this); }

} // namespace sycl
