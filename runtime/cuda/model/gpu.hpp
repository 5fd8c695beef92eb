// A device as CUDA sees it, and the contexts on it.
#pragma once

#include "runtime/core/queue.hpp"
#include "runtime/cuda/model/handles.hpp"

#include <atomic>
#include <map>

namespace spoke::cuda {

class Gpu;
class Stream;

/// All contexts of a device share its streams and its addresses. One only owns what was allocated while it was current.
struct Context {
  Gpu& gpu;
  bool is_primary = false;
  std::atomic<unsigned> flags{0}, users{0};
};

/// Never destroyed.
class Gpu {
public:
  Gpu(core::Device& device, int ordinal);

  /// A failed kernel makes all later calls fail, until reset().
  void check() const { require(fault == success, fault); }
  void synchronise();
  /// Waits, and frees the context's memory. For the primary context, variables get their first values again too.
  void reset(const Context& context);

  /// Each of the device's streams is listed until it is unused and idle.
  std::shared_ptr<Stream> new_stream(unsigned flags);
  std::vector<std::shared_ptr<Stream>> streams();
  std::shared_ptr<Stream> legacy_stream();

  std::size_t limit(int which);
  void set_limit(int which, std::size_t value);

  core::Device& device;
  const int ordinal;
  const std::shared_ptr<core::Context> core_context;
  const std::shared_ptr<Context> primary;
  std::atomic<Status> fault{success};
  std::atomic<unsigned> resets{0};
  /// A hint that is only remembered.
  std::atomic<int> cache_preference{0};

private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<Stream>> streams_;
  std::once_flag has_legacy_;
  std::shared_ptr<Stream> legacy_;
  std::map<int, std::size_t> limits_;
};

/// The default device first, and then the others of its platform, as CUDA_VISIBLE_DEVICES chooses among them.
const std::vector<Gpu*>& gpus();
Gpu& gpu_at(int ordinal);

Handles<Context, invalid_context>& contexts();
/// The calling thread's. The last is the current one.
std::vector<std::shared_ptr<Context>>& context_stack();
void set_current(std::shared_ptr<Context> context);

/// In the runtime API, a thread that has none gets the first device's primary context.
Context& current_context();
/// Also checks it for a fault.
Gpu& current_gpu();

} // namespace spoke::cuda
