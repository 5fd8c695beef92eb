// Streams, with the default stream's rules, and capture.
#pragma once

#include "runtime/cuda/model/gpu.hpp"

namespace spoke::cuda {

struct Operation {
  /// Numbered as CUDA's types of node.
  enum Kind : std::uint8_t {
    kernel = 0,
    copy = 1,
    fill = 2,
    host = 3,
    graph = 4,
    wait = 6,
    record = 7,
    allocation = 10,
    release = 11
  };
  Kind kind;
  std::function<void(Stream&)> submit;
};

/// In the order of their capture, which keeps every dependency, so they are replayed in one stream.
struct Graph {
  std::vector<Operation> operations;
};

struct Capture {
  std::mutex mutex;
  Graph graph;
  Stream* origin = nullptr;
  std::uint64_t id = 0;
  std::atomic<bool> is_invalid{false}, has_ended{false};
  /// For each stream that takes part, the operations that its next one would follow, as the count for each stream.
  using Reach = std::map<const Stream*, std::size_t>;
  std::map<const Stream*, Reach> reach;
};

/// Thread safe.
class Stream {
public:
  static constexpr unsigned non_blocking = 1, legacy = 1U << 31;
  Stream(Gpu& gpu, unsigned flags);

  /// Submits it, or adds it to the capture.
  void run(Operation operation);
  /// For operations. Adds the dependencies that the default stream's rules ask for.
  core::EventPtr submit(core::Submission&& submission);
  /// Null if nothing was submitted.
  core::EventPtr last();
  core::Queue& queue() const { return *queue_; }

  /// As the API's calls: these fail during a capture, and after a fault.
  void synchronise();
  void query();
  /// These only take note of faults.
  void finish();
  bool has_finished();

  void begin_capture();
  std::shared_ptr<Graph> end_capture();
  /// Null unless it takes part in one.
  std::shared_ptr<Capture> capture();
  void join(std::shared_ptr<Capture> capture);
  /// Spoils the capture and fails, if there is one.
  void refuse_in_capture(Status status = capture_unsupported);

  Gpu& gpu;
  const unsigned flags;
  const std::uint64_t id;

private:
  std::vector<core::EventPtr> implicit_dependencies();

  std::shared_ptr<core::Queue> queue_;
  std::mutex mutex_;
  core::EventPtr last_;
  std::shared_ptr<Capture> capture_;
};

/// Takes the handles of the default streams too, for the current device. Checks the device for a fault.
std::shared_ptr<Stream> stream_for(void* handle);
void* create_stream(unsigned flags);
void destroy_stream(void* handle);

void add_host_function(void* stream, void (*function)(void*), void* data);
void add_callback(void* stream, void (*callback)(void*, int, void*), void* data, unsigned flags);

/// Numbered as CUDA's: none, active, invalidated.
int capture_status(void* stream, std::uint64_t* id = nullptr);

} // namespace spoke::cuda
