// The progress of one submission.
#include "runtime/core/event.hpp"

#include "runtime/core/deferred_release.hpp"
#include "runtime/core/migration.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/shutdown.hpp"
#include "runtime/core/stream.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

void require_profiling(const Event& event) {
  if (!event.profiled)
    throw Error(ErrorKind::invalid,
                "the event has no times, since its queue was made without the enable_profiling property");
}

} // namespace

bool Event::is_complete() const {
  const Stage now = stage.load(std::memory_order_acquire);
  return now == Stage::done || (now == Stage::issued && stream->has_reached(position));
}

void refuse_recorded(const Event& event) {
  if (event.is_recorded)
    throw Error(ErrorKind::invalid,
                "the event of a recorded command only orders other recorded commands; use that of a replay");
}

void await(Event& event) {
  for (Event::Stage stage; (stage = event.stage) < Event::Stage::issued;) event.stage.wait(stage);
  stop_main_thread_if_exiting();
  if (event.is_issued()) event.stream->wait(event);
}

Status poll(Event& event) {
  switch (event.stage.load()) {
  case Event::Stage::held: return Status::submitted;
  case Event::Stage::running: return Status::running;
  case Event::Stage::issued: return event.stream->poll(event);
  default: return Status::complete;
  }
}

void wait(const EventPtr& event) {
  refuse_recorded(*event);
  await(*event);
  return_migrants();
  release_finished();
}

Status status(const EventPtr& event) {
  refuse_recorded(*event);
  const Status found = poll(*event);
  if (found == Status::complete) return_migrants();
  return found;
}

Times times(const EventPtr& event) {
  require_profiling(*event);
  wait(event);
  Times times = event->is_issued() ? event->stream->times(*event) : event->times;
  // The device's clock is matched to the host's only to within microseconds.
  times.started = std::max(times.started, times.submitted);
  times.ended = std::max(times.ended, times.started);
  return times;
}

std::uint64_t submission_time(const EventPtr& event) {
  require_profiling(*event);
  return event->times.submitted;
}

void report_errors(const EventPtr& event) {
  if (const std::shared_ptr<Queue> queue = event->queue.lock()) queue->report_errors();
}

} // namespace spoke::core
