// spoke::recording.
#include "runtime/core/recording.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/event_state.hpp"
#include "runtime/sycl/queue_state.hpp"

#include <spoke/recording.hpp>

namespace spoke {
namespace {

using namespace detail;

struct RecordingState final : shared_object {
  RecordingState(sycl::queue owner, const std::function<void()>& submit)
      : queue(std::move(owner)), commands(*state_of(queue).core, submit) {}

  sycl::queue queue;
  core::Recording commands;
};

} // namespace

recording::recording(const sycl::queue& queue, const std::function<void()>& submit)
    : state_(translating(&state_of(queue).context, [&] { return make_state<RecordingState>(queue, submit); })) {}

sycl::event recording::replay(const std::vector<sycl::event>& after) const {
  const auto& state = live_state<RecordingState>(state_);
  std::vector<core::EventPtr> dependencies;
  for (const sycl::event& event : after)
    if (core_of(event)) dependencies.push_back(core_of(event));
  const QueueState& queue = state_of(state.queue);
  return translating(&queue.context, [&] {
    return wrap(queue.core->submit({.dependencies = dependencies, .replay = &state.commands}), dependencies);
  });
}

} // namespace spoke
