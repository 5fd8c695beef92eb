// Submits work to one device. Thread safe.
#pragma once

#include "runtime/core/command.hpp"
#include "runtime/core/context.hpp"
#include "runtime/core/copy_lanes.hpp"
#include "runtime/opencl/handles.hpp"

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace spoke::core {

class Stream;
struct Batch;

/// Make it with std::make_shared. Its destruction waits for nothing; submitted work still runs.
class Queue : public std::enable_shared_from_this<Queue> {
public:
  struct Options {
    bool in_order = false;
    bool profiling = false;
    /// Called by report_errors(), with no lock held, and never with an empty list. The runtime's own are core::Error.
    std::function<void(std::vector<std::exception_ptr>)> on_errors;
    /// An in-order queue of the device's driver context to work in, which is held for good; or null.
    _cl_command_queue* adopted = nullptr;
    /// Only submissions without commands are asked for their times, so launches may be fused all the same.
    bool times_only_markers = false;
  };

  /// Throws ErrorKind::invalid if the device is not in the context.
  Queue(std::shared_ptr<Context> context, Device& device, Options options);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  const std::shared_ptr<Context>& context() const { return context_; }
  Device& device() const { return device_; }
  const Options& options() const { return options_; }

  /// Builds the kernels if need be, but never waits for other work. Mistakes (a bad range, a missing feature, a
  /// failed build, an unbound token, no memory) are thrown from here, and then nothing has been submitted.
  EventPtr submit(Submission&& submission);

  /// Waits for all that was submitted before the call.
  void wait();

  /// Whether all that was submitted has finished. It blocks no more than status().
  bool idle();

  /// Hands the asynchronous errors so far, traps included, to `on_errors`. What that throws passes through.
  void report_errors();
  /// For a queue that its user is letting go of.
  void report_last_errors();

  /// Uninitialised device memory, aligned to 128 bytes, for the commands of one submission to this queue.
  /// It is pooled, so asking on every submission is cheap. Throws ErrorKind::memory_allocation.
  Temporary temporary(std::size_t bytes);

  /// From now on wait() also waits for what the program puts there itself.
  _cl_command_queue* share_driver_queue();
  void finish_driver_queue();

  /// Records an asynchronous error.
  void add_error(std::exception_ptr error);

private:
  EventPtr submit(Submission& submission, Batch& batch);
  EventPtr replay(const Recording& recording, std::span<const EventPtr> dependencies);
  /// `stream` is null for the host.
  void submit_to_graph(Submission& submission, Batch& batch, const EventPtr& event, Stream* stream);
  std::vector<std::exception_ptr> take_stream_errors();
  std::vector<EventPtr> still_held();
  void remember_held(const EventPtr& event);

  std::shared_ptr<Context> context_;
  Device& device_;
  Options options_;
  Stream& stream_;
  std::atomic<bool> is_shared_{options_.adopted != nullptr};

  std::mutex submit_mutex_;
  CopyLanes lanes_;
  /// Submissions that did not go straight to the stream, and may not have finished.
  std::vector<EventPtr> held_;
  std::size_t prune_held_at_ = 0;

  std::mutex errors_mutex_;
  std::vector<std::exception_ptr> errors_;
};

} // namespace spoke::core
