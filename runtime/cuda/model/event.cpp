// An event stands for a submission that does nothing, or for a place in a capture.
#include "runtime/cuda/model/event.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/cuda/model/stream.hpp"

namespace spoke::cuda {
namespace {

constexpr unsigned without_timing = 2, all_flags = 7, external = 1;

struct Record {
  core::EventPtr point;
  Gpu* gpu = nullptr;
  std::shared_ptr<Capture> capture;
  Capture::Reach reach;
};

class Event {
public:
  explicit Event(unsigned flags) : flags(flags) {}

  Record get() {
    const std::lock_guard lock(mutex_);
    return record_;
  }
  void set(Record record) {
    const std::lock_guard lock(mutex_);
    record_ = std::move(record);
  }

  const unsigned flags;

private:
  std::mutex mutex_;
  Record record_;
};

Handles<Event>& events() { return core::immortal<Handles<Event>>(); }

Record outside_capture(void* handle) {
  Record record = events().get(handle)->get();
  require(!record.capture, captured_event);
  return record;
}

/// The event may have waited for other streams, whose faults count too.
void check_faults(const Record& record) {
  for (const std::shared_ptr<Stream>& stream : record.gpu->streams()) stream->queue().report_errors();
  record.gpu->check();
}

} // namespace

void* create_event(unsigned flags) {
  require(flags <= all_flags);
  current_gpu();
  return events().add(std::make_shared<Event>(flags));
}

void destroy_event(void* event) { events().remove(event); }

void record_event(void* handle, void* stream_handle, unsigned flags) {
  require(flags <= external);
  const std::shared_ptr<Event> event = events().get(handle);
  const std::shared_ptr<Stream> stream = stream_for(stream_handle);
  const std::shared_ptr<Capture> capture = stream->capture();
  if (!capture || flags == external)
    return stream->run({Operation::record, [event](Stream& on) { event->set({on.submit({}), &on.gpu}); }});
  const std::lock_guard lock(capture->mutex);
  event->set({.capture = capture, .reach = capture->reach[stream.get()]});
}

void wait_for_event(void* stream_handle, void* handle, unsigned flags) {
  require(flags <= external);
  const std::shared_ptr<Event> event = events().get(handle);
  const std::shared_ptr<Stream> stream = stream_for(stream_handle);
  const Record record = event->get();
  if (!record.capture || flags == external) {
    if (flags != external && !record.point) return;
    if (flags != external) stream->refuse_in_capture(capture_isolation);
    return stream->run({Operation::wait, [event](Stream& on) {
                          const core::EventPtr point = event->get().point;
                          on.submit({.dependencies = {&point, 1}});
                        }});
  }
  require(!record.capture->has_ended, captured_event);
  if (stream->capture() != record.capture) stream->refuse_in_capture(capture_merge);
  stream->join(record.capture);
  const std::lock_guard lock(record.capture->mutex);
  Capture::Reach& reach = record.capture->reach[stream.get()];
  for (const auto& [other, count] : record.reach) reach[other] = std::max(reach[other], count);
}

void synchronise_event(void* event) {
  const Record record = outside_capture(event);
  if (!record.point) return;
  core::wait(record.point);
  check_faults(record);
}

void query_event(void* event) {
  const Record record = outside_capture(event);
  if (!record.point) return;
  require(core::status(record.point) == core::Status::complete, not_ready);
  check_faults(record);
}

float milliseconds_between(void* start, void* end) {
  const auto time_of = [](void* event) {
    const Record record = outside_capture(event);
    require(record.point && (events().get(event)->flags & without_timing) == 0, invalid_handle);
    query_event(event);
    return core::times(record.point).ended;
  };
  const std::uint64_t first = time_of(start);
  return static_cast<float>(static_cast<std::int64_t>(time_of(end) - first)) / 1e6F;
}

} // namespace spoke::cuda
