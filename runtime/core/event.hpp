// The progress of one submission.
#pragma once

#include <cstdint>
#include <memory>

namespace spoke::core {

/// Opaque. Dropping the pointer at once is what keeps a launch free of driver events, so store no spare copies.
struct Event;
using EventPtr = std::shared_ptr<Event>;

enum class Status : std::uint8_t { submitted, running, complete };

/// Nanoseconds on one clock for all devices and host tasks.
struct Times {
  std::uint64_t submitted = 0, started = 0, ended = 0;
};

/// A failure of the work is not thrown here: it becomes an asynchronous error of its queue. This throws only if
/// host or shared memory cannot be brought back to the host.
void wait(const EventPtr& event);

/// Blocks only if the event is complete, and later commands still have memory that the host may now use.
Status status(const EventPtr& event);

/// Waits for the event. Throws ErrorKind::invalid unless its queue has profiling.
Times times(const EventPtr& event);

/// Only the time of submission, without waiting. Throws like times().
std::uint64_t submission_time(const EventPtr& event);

/// Queue::report_errors() on the event's queue, if that still exists.
void report_errors(const EventPtr& event);

} // namespace spoke::core
