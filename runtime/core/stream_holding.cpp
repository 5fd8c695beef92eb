// Holds a stream's launches back for fusion, and makes sure that they start.
#include "runtime/core/stream.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/tuning/mode.hpp"
#include "runtime/core/workers.hpp"
#include "runtime/opencl/interop.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace spoke::core {
namespace {

/// Held launches start once none has joined them for this long, or after `most_ticks` times as long.
constexpr std::chrono::microseconds tick{250};
constexpr unsigned most_ticks = 8;
/// Waking the thread costs as much as several launches, so it stays for a moment.
constexpr unsigned idle_ticks = 4;

struct Watchers {
  Workers workers{SIZE_MAX};
};

} // namespace

/// Whatever is still held after this is for the batch's first launch to join.
bool Stream::try_to_hold(const Batch& batch, const EventPtr& event, bool waits_for_others) {
  const auto* launch = batch.steps.empty() || batch.replay ? nullptr : std::get_if<LaunchStep>(&batch.steps.front());
  if (launch == nullptr || waits_for_others)
    release_held(launch == nullptr ? "another command comes between them" : "the second waits for another queue");
  if (launch == nullptr) return false;
  if (!sequencer_.examine(*launch, false)) release_held(nullptr);
  if (!may_hold_ || waits_for_others || batch.steps.size() != 1 || !batch.keep_alive.empty() ||
      !sequencer_.expects_sequel(*launch))
    return false;

  if (!is_watched_) immortal<Watchers>().workers.run([this] { release_held_when_idle(); });
  is_watched_ = true;
  // A wait for an earlier event must not come to cover these.
  if (held_events_.empty() && tail_.use_count() > 1 && !tail_->is_complete()) driver_event(*tail_);
  sequencer_.hold(*launch);
  held_events_.push_back(event);
  for (const Stake& stake : batch.stakes)
    if (stake.replaces) held_stakes_.push_back(stake);
  return true;
}

bool Stream::is_held_event_kept() const {
  return std::ranges::any_of(held_events_,
                             [&](const EventPtr& event) { return event.use_count() > (event == tail_ ? 2 : 1); });
}

void Stream::release_held(const char* reason) {
  if (sequencer_.is_holding()) {
    const std::exception_ptr failure = failure_of([&] {
      if (always_record_ || is_held_event_kept()) driver_.start_recording();
      sequencer_.send(nullptr, true);
      driver_.flush();
    });
    const opencl::Event recorded = driver_.stop_recording().last;
    if (failure) driver_.drain();
    settle_held(recorded, failure);
  }
  if (reason != nullptr) sequencer_.interrupt(reason);
}

/// Their submissions have returned, so a failure is an asynchronous error.
void Stream::settle_held(const opencl::Event& recorded, const std::exception_ptr& failure) {
  if (failure && !held_events_.empty()) {
    failures_.push_back(failure);
    for (const Stake& stake : held_stakes_) stake.loss->record(failure);
  }
  for (const EventPtr& event : held_events_)
    if (recorded && !failure && event.use_count() > 1)
      failure_of([&] { event->driver_events.last = opencl::share(recorded.get()); });
  held_events_.clear();
  held_stakes_.clear();
}

void Stream::release_held_when_idle() {
  std::uint64_t last_issued = 0, oldest = 0;
  for (unsigned age = 0, idle = 0;;) {
    std::this_thread::sleep_for(tick);
    const std::lock_guard lock(mutex_);
    const bool is_quiet = std::exchange(last_issued, issued_.load()) == issued_;
    if (held_events_.empty() || opencl::drivers_abandoned()) {
      is_watched_ = ++idle < idle_ticks;
      if (!is_watched_) return;
      continue;
    }
    idle = 0;
    age = std::exchange(oldest, held_events_.front()->position) == held_events_.front()->position ? age + 1 : 0;
    if (is_quiet || age >= most_ticks) release_held("the second came too late");
  }
}

void Stream::allow_holding(bool is_allowed) {
  const std::lock_guard lock(mutex_);
  may_hold_ = is_allowed && tuning_mode().fuse;
  release_held("they are in different queues, or the program uses the driver's");
}

} // namespace spoke::core
