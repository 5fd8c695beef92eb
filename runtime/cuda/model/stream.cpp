// Each stream is an in-order queue.
#include "runtime/cuda/model/stream.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/recording.hpp"
#include "runtime/cuda/model/call.hpp"
#include "runtime/cuda/model/thread_state.hpp"

#include <algorithm>

namespace spoke::cuda {
namespace {

constexpr std::uintptr_t legacy_handle = 1, per_thread_handle = 2;

std::atomic<std::uint64_t> streams_made{0};

Handles<Stream>& streams() { return core::immortal<Handles<Stream>>(); }

void note_faults(Gpu& gpu, const std::vector<std::exception_ptr>& errors) {
  for (const std::exception_ptr& error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (...) {
      const Failure failure = current_failure();
      std::fprintf(stderr, "Spoke: %s\n", failure.reason.c_str());
      Status none = success;
      gpu.fault.compare_exchange_strong(none, failure.status == failed_assertion ? failed_assertion : launch_failed);
    }
  }
}

void run_on_host(Stream& stream, std::function<void()> function) {
  stream.run({Operation::host, [function = std::move(function)](Stream& on) {
                on.submit({.host_task = [function](std::span<void* const>) { function(); }});
              }});
}

} // namespace

Stream::Stream(Gpu& gpu, unsigned flags)
    : gpu(gpu), flags(flags), id(++streams_made),
      // Any stream may be given an event that is timed.
      queue_(std::make_shared<core::Queue>(
          gpu.core_context, gpu.device,
          core::Queue::Options{
              .in_order = true,
              .profiling = true,
              .on_errors = [&gpu](const std::vector<std::exception_ptr>& errors) { note_faults(gpu, errors); },
              .times_only_markers = true})) {}

std::vector<core::EventPtr> Stream::implicit_dependencies() {
  std::vector<core::EventPtr> events;
  if ((flags & non_blocking) != 0) return events;
  for (const std::shared_ptr<Stream>& other : flags == legacy ? gpu.streams() : std::vector{gpu.legacy_stream()}) {
    if (other.get() == this || (other->flags & non_blocking) != 0) continue;
    other->refuse_in_capture(capture_implicit);
    events.push_back(other->last());
  }
  return events;
}

core::EventPtr Stream::submit(core::Submission&& submission) {
  if (core::Recording::under_way() != nullptr) return queue_->submit(std::move(submission));
  std::vector<core::EventPtr> dependencies = implicit_dependencies();
  dependencies.insert(dependencies.end(), submission.dependencies.begin(), submission.dependencies.end());
  submission.dependencies = dependencies;
  const std::lock_guard lock(mutex_);
  return last_ = queue_->submit(std::move(submission));
}

core::EventPtr Stream::last() {
  const std::lock_guard lock(mutex_);
  return last_;
}

void Stream::run(Operation operation) {
  const std::shared_ptr<Capture> recording = capture();
  if (!recording) return operation.submit(*this);
  const std::lock_guard lock(recording->mutex);
  require(!recording->is_invalid, capture_invalidated);
  recording->graph.operations.push_back(std::move(operation));
  ++recording->reach[this][this];
}

void Stream::finish() {
  queue_->wait();
  queue_->report_errors();
}

bool Stream::has_finished() {
  if (!queue_->idle()) return false;
  queue_->report_errors();
  return true;
}

void Stream::synchronise() {
  refuse_in_capture();
  if (flags == legacy)
    for (const std::shared_ptr<Stream>& other : gpu.streams())
      if (other->flags == 0) other->finish();
  finish();
  gpu.check();
}

void Stream::query() {
  refuse_in_capture();
  const auto is_done = [&](const std::shared_ptr<Stream>& other) { return other->flags != 0 || other->has_finished(); };
  require(has_finished() && (flags != legacy || std::ranges::all_of(gpu.streams(), is_done)), not_ready);
  gpu.check();
}

std::shared_ptr<Capture> Stream::capture() {
  const std::lock_guard lock(mutex_);
  if (capture_ && capture_->has_ended) capture_ = nullptr;
  return capture_;
}

void Stream::join(std::shared_ptr<Capture> capture) {
  require(flags != legacy, capture_unsupported);
  const std::lock_guard lock(mutex_);
  capture_ = std::move(capture);
}

void Stream::refuse_in_capture(Status status) {
  const std::shared_ptr<Capture> recording = capture();
  if (!recording) return;
  recording->is_invalid = true;
  throw Failure{status};
}

void Stream::begin_capture() {
  static std::atomic<std::uint64_t> captures{0};
  require(!capture(), illegal_state);
  const auto fresh = std::make_shared<Capture>();
  fresh->origin = this;
  fresh->id = ++captures;
  join(fresh);
}

std::shared_ptr<Graph> Stream::end_capture() {
  const std::shared_ptr<Capture> recording = capture();
  require(recording != nullptr, illegal_state);
  if (recording->origin != this) refuse_in_capture(capture_unmatched);
  const std::lock_guard lock(recording->mutex);
  recording->has_ended = true;
  require(!recording->is_invalid, capture_invalidated);
  Capture::Reach own = recording->reach[this];
  for (auto& [stream, reach] : recording->reach) require(own[stream] == reach[stream], capture_unjoined);
  return std::make_shared<Graph>(std::move(recording->graph));
}

std::shared_ptr<Stream> stream_for(void* handle) {
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number > per_thread_handle) {
    std::shared_ptr<Stream> stream = streams().get(handle);
    stream->gpu.check();
    return stream;
  }
  Gpu& gpu = current_gpu();
  if (number == legacy_handle || (number == 0 && !current_call().is_per_thread)) return gpu.legacy_stream();
  std::shared_ptr<Stream>& own = thread_state<std::map<Gpu*, std::shared_ptr<Stream>>>()[&gpu];
  if (!own) own = gpu.new_stream(0);
  return own;
}

void* create_stream(unsigned flags) {
  require(flags <= Stream::non_blocking);
  return streams().add(current_gpu().new_stream(flags));
}

void destroy_stream(void* handle) { streams().remove(handle); }

void add_host_function(void* stream, void (*function)(void*), void* data) {
  require(function != nullptr);
  run_on_host(*stream_for(stream), [=] { function(data); });
}

void add_callback(void* handle, void (*callback)(void*, int, void*), void* data, unsigned flags) {
  require(callback != nullptr && flags == 0);
  const std::shared_ptr<Stream> stream = stream_for(handle);
  stream->refuse_in_capture();
  // The stream is listed with its device until this has run.
  run_on_host(*stream, [=, on = stream.get()] {
    on->queue().report_errors();
    callback(handle, on->gpu.fault, data);
  });
}

int capture_status(void* stream, std::uint64_t* id) {
  const std::shared_ptr<Capture> capture = stream_for(stream)->capture();
  if (capture && id != nullptr) *id = capture->id;
  return !capture ? 0 : capture->is_invalid ? 2 : 1;
}

} // namespace spoke::cuda
