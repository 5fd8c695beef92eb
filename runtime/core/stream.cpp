// An in-order driver queue that only ever holds work which the device can finish by itself.
#include "runtime/core/stream.hpp"

#include "runtime/core/deferred_release.hpp"
#include "runtime/core/device_times.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/core/replay_state.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/transfer.hpp"
#include "runtime/core/tuning/mode.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/opencl/quirks.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace spoke::core {
namespace {

/// A CPU driver's times cost next to nothing. And a waiting thread helps Intel's only with the queue that it waits for,
/// so a launch in another would be timed with one core too few.
bool times_trials_in_place(const Device& device) {
  const Capabilities& has = device.capabilities();
  return tuning_mode().is_on && has.type == DeviceType::cpu && has.restriction == opencl::Restriction::none;
}

void record_losses(const Batch& batch, const Event& event, const std::exception_ptr& failure) {
  if (event.loss) event.loss->record(failure);
  for (const Stake& stake : batch.stakes)
    if (stake.replaces) stake.loss->record(failure);
}

} // namespace

Stream::Stream(Device& device, bool profiling, _cl_command_queue* adopted)
    : device_(device), profiling_(profiling),
      always_record_(profiling || opencl::quirks::is_faster_with_events(device.capabilities())),
      migrates_(device.capabilities().migrates_memory()),
      times_on_host_(profiling && opencl::quirks::invents_profiling_times(device.capabilities())), temporaries_(device),
      traps_(device),
      driver_(adopted != nullptr ? opencl::CommandQueue(device.driver(), opencl::share(adopted))
                                 : opencl::CommandQueue(device.driver(), profiling || times_trials_in_place(device))),
      sequencer_(*this), stopwatch_(driver_, profiling || (adopted == nullptr && times_trials_in_place(device))) {
  if (!profiling || times_on_host_) return;
  // A command is stamped as it is queued. Of several tries, the quickest says best when that was.
  std::uint64_t quickest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    driver_.start_recording();
    const std::uint64_t before = host_time();
    enqueue_timed_nothing();
    const std::uint64_t took = host_time() - before;
    const opencl::Event command = driver_.stop_recording().last;
    opencl::wait_for(command.get());
    if (took < quickest) clock_offset_ = before - opencl::queued_time(command.get());
    quickest = std::min(quickest, took);
  }
}

/// Not every driver gives times for a marker, but all do for a copy.
void Stream::enqueue_timed_nothing() {
  static const std::uint32_t zero = 0;
  driver_.copy(temporaries_.take(sizeof zero).address, &zero, sizeof zero);
}

bool Stream::shares_context_with(const Stream& other) const {
  return &device_.driver().context() == &other.device_.driver().context();
}

_cl_event* Stream::driver_event(Event& event) {
  if (!event.driver_events.last) {
    event.driver_events.last = driver_.marker();
    driver_.flush();
  }
  return event.driver_events.last.get();
}

/// A program that kept or waited for the last event will likely do so with the next, and an event that comes with its
/// command costs less than a marker.
bool Stream::should_record(const Batch& batch) {
  const bool tail_is_kept =
      held_events_.empty() ? tail_.use_count() > 1 && !tail_->is_complete() : is_held_event_kept();
  if (tail_is_kept && held_events_.empty()) driver_event(*tail_);
  return std::exchange(tail_was_awaited_, false) || tail_is_kept || always_record_ || !batch.keep_alive.empty() ||
         (batch.replay && batch.replay->buffer);
}

void Stream::enqueue_steps(const Batch& batch, bool may_time) {
  for (const Step& step : batch.steps) {
    if (const auto* launch = std::get_if<LaunchStep>(&step)) {
      // try_to_hold() has examined the first of any other batch.
      if ((batch.replay || &step != &batch.steps.front()) && !sequencer_.examine(*launch, batch.replay != nullptr))
        sequencer_.send(nullptr, may_time);
      const bool is_followed =
          batch.replay && &step != &batch.steps.back() && std::holds_alternative<LaunchStep>(*(&step + 1));
      is_followed&& sequencer_.may_lead() ? sequencer_.hold(*launch) : sequencer_.send(launch, may_time);
      continue;
    }
    sequencer_.interrupt("a copy or a fill comes between them");
    if (const auto* copy = std::get_if<Copy>(&step))
      enqueue_copy(*copy, *this);
    else
      enqueue_fill(std::get<FillStep>(step), *this);
  }
}

void Stream::enqueue(const Batch& batch, std::span<_cl_event* const> others) {
  if (should_record(batch)) driver_.start_recording();
  if (!others.empty()) driver_.wait_for(others);
  batch.replay ? enqueue_replay(batch) : enqueue_steps(batch, true);
  if (profiling_ && !driver_.has_recorded()) enqueue_timed_nothing();
  driver_.flush();
}

void Stream::issue(Batch& batch, const EventPtr& event, std::span<const EventPtr> others) {
  // Before the event counts as issued, so that whoever waits for it finds no other owner. The emptied entries
  // stay, as they tell should_record() that the event will be polled.
  for (auto& object : batch.keep_alive) release_after({event}, std::exchange(object, nullptr));
  std::vector<_cl_event*> driver_others;
  for (const EventPtr& other : others) {
    other->stream->pin(*other);
    if (!other->is_complete()) driver_others.push_back(other->driver_events.last.get());
  }

  std::optional<Migration> migration;
  const Batch* prepared = &batch;
  std::exception_ptr failure = failure_of([&] {
    for (const Stake& stake : batch.stakes) stake.loss->check();
    if (migrates_) prepared = &migration.emplace(*this).prepare(batch);
  });

  const std::lock_guard lock(mutex_);
  if (times_on_host_) {
    for (_cl_event* other : driver_others) failure_of([&] { opencl::wait_for(other); });
    event->times.started = host_time();
  }
  bool is_held = false;
  if (!failure)
    failure = failure_of([&] {
      is_held = try_to_hold(*prepared, event, !driver_others.empty());
      if (!is_held) enqueue(*prepared, driver_others);
    });
  event->driver_events = driver_.stop_recording();
  if (!is_held && sequencer_.is_holding()) release_held("a command failed");
  if (!is_held) settle_held(event->driver_events.last, failure);
  if (times_on_host_) {
    driver_.drain();
    event->times.ended = host_time();
  }
  if (failure) {
    // The driver may not have been told to start, or to wait, yet later work counts on both.
    driver_.drain();
    for (_cl_event* other : driver_others) failure_of([&] { opencl::wait_for(other); });
    record_losses(batch, *event, failure);
  }
  event->stream = this;
  event->position = ++issued_;
  if (migrates_) {
    follow(others);
    event->follows = follows_;
    if (migration) migration->issued(event->position, !failure);
  }
  tail_ = event;
  event->advance(Event::Stage::issued);

  for (const auto& object : prepared->keep_alive)
    if (object) kept_.push_back(object);
  for (auto& object : kept_) release_after({event}, std::move(object));
  kept_.clear();
  if (failure) std::rethrow_exception(failure);
}

/// A wait for this stream's work must also bring back the memory of the work that it depended on.
void Stream::follow(std::span<const EventPtr> others) {
  if (others.empty()) return;
  auto merged = follows_ ? std::make_shared<Positions>(*follows_) : std::make_shared<Positions>();
  const auto add = [&](Stream* stream, std::uint64_t position) {
    const auto known = std::ranges::find(*merged, stream, &Positions::value_type::first);
    if (known == merged->end())
      merged->emplace_back(stream, position);
    else
      known->second = std::max(known->second, position);
  };
  for (const EventPtr& other : others) {
    if (other->follows)
      for (const auto& [stream, position] : *other->follows) add(stream, position);
    add(other->stream, other->position);
  }
  follows_ = std::move(merged);
}

Temporary Stream::upload(std::span<const std::byte> bytes) {
  Temporary copy = temporaries_.take(bytes.size());
  const auto kept = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
  keep_for_current(kept);
  driver_.copy(copy.address, kept->data(), kept->size());
  return copy;
}

void Stream::keep_for_current(std::shared_ptr<const void> object) { kept_.push_back(std::move(object)); }

void Stream::keep_pace() {
  constexpr std::uint64_t stride = 4096;
  if (issued_.load(std::memory_order_relaxed) < paced_at_.load(std::memory_order_relaxed) + stride) return;
  // A failure of the driver is for the next wait to report.
  failure_of([&] {
    std::unique_lock lock(mutex_);
    if (issued_ < paced_at_ + stride) return;
    paced_at_ = issued_.load();
    const opencl::Event earlier = std::exchange(pace_marker_, driver_.marker());
    driver_.flush();
    lock.unlock();
    // Not for good: a kernel may be waiting for something that the host does later.
    const std::uint64_t deadline = host_time() + 1'000'000'000;
    while (earlier && opencl::progress_of(earlier.get()) != opencl::Progress::complete && host_time() < deadline)
      std::this_thread::sleep_for(std::chrono::microseconds(500));
  });
}

EventPtr Stream::tail() {
  const std::lock_guard lock(mutex_);
  return tail_;
}

void Stream::reach(std::uint64_t position) {
  std::uint64_t known = reached_.load();
  while (known < position && !reached_.compare_exchange_weak(known, position)) {
  }
}

void Stream::reach(const Event& event) {
  if (event.follows)
    for (const auto& [stream, position] : *event.follows) stream->reach(position);
  reach(event.position);
}

void Stream::fail(Event& event) {
  driver_.drain();
  const std::lock_guard lock(mutex_);
  if (event.loss)
    event.loss->record(std::current_exception());
  else if (!has_reached(event.position))
    failures_.push_back(std::current_exception());
  reach(event);
}

void Stream::wait(Event& event) {
  if (has_reached(event.position)) return;
  const TraceSpan span("wait");
  std::unique_lock lock(mutex_);
  tail_was_awaited_ = true;
  release_held("the host waits between them");
  _cl_event* recorded = event.driver_events.last.get();
  lock.unlock();
  try {
    if (recorded == nullptr)
      driver_.finish();
    else
      opencl::wait_for(recorded);
    reach(event);
  } catch (const Error&) {
    fail(event);
  }
  trace_finished_commands();
}

void Stream::wait_until(std::uint64_t position) {
  if (!has_reached(position)) wait(*tail());
}

void Stream::pin(Event& event) {
  if (has_reached(event.position)) return;
  try {
    const std::lock_guard lock(mutex_);
    if (!held_events_.empty() && event.position >= held_events_.front()->position)
      release_held("the host or another queue asks about the first");
    driver_event(event);
  } catch (const Error&) {
    // With no marker to be had, waiting now is the only way to keep the order.
    wait(event);
  }
}

Status Stream::poll(Event& event) {
  pin(event);
  if (has_reached(event.position)) return Status::complete;
  try {
    const opencl::Progress progress = opencl::progress_of(event.driver_events.last.get());
    if (progress != opencl::Progress::complete)
      return progress == opencl::Progress::running ? Status::running : Status::submitted;
    reach(event);
  } catch (const Error&) {
    fail(event);
  }
  return Status::complete;
}

Times Stream::times(Event& event) {
  if (times_on_host_) return event.times;
  std::unique_lock lock(mutex_);
  _cl_event* last = driver_event(event);
  _cl_event* first = event.driver_events.first ? event.driver_events.first.get() : last;
  lock.unlock();
  opencl::wait_for(last);
  return {event.times.submitted, opencl::start_time(first) + clock_offset_, opencl::end_time(last) + clock_offset_};
}

std::vector<std::exception_ptr> Stream::take_errors() {
  std::vector<std::exception_ptr> errors = traps_.take_errors(reached_);
  const std::lock_guard lock(mutex_);
  for (std::exception_ptr& failure : failures_) errors.push_back(std::move(failure));
  failures_.clear();
  return errors;
}

} // namespace spoke::core
