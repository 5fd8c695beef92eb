// Which commands are known to have finished, and to whom. What the driver happens to have done by now does not count.
#pragma once

#include "tests/strict/layer/layer.hpp"

namespace strict {

/// A command's place in its queue.
struct Moment {
  cl_command_queue queue = nullptr;
  std::uint64_t number = 0;
};

/// Whether the host has waited for that command, or for one that follows it.
bool host_has_seen(Moment moment);

/// One call that enqueues. It holds the layer's lock.
class Command {
public:
  Command(cl_command_queue queue, cl_uint wait_count, const cl_event* waits, cl_event* event);

  Moment moment() const { return moment_; }
  bool follows(Moment other) const;

  /// Waits for what the command follows, so that the layer can do the work itself.
  void wait_for_turn() const;
  /// Ends a command that the layer did itself.
  cl_int done(bool blocking) const;
  /// Ends a command that went to the driver, and returns `status`.
  cl_int enqueued(cl_int status, bool blocking = false) const;

private:
  Lock lock_;
  Moment moment_;
  cl_uint wait_count_;
  const cl_event* waits_;
  cl_event* event_;
};

} // namespace strict
