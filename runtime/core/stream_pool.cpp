// Makes streams, and passes them on from one queue to the next.
#include "runtime/core/stream.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/core/shutdown.hpp"
#include "runtime/opencl/quirks.hpp"

#include <map>

namespace spoke::core {
namespace {

/// Up to this many, a new queue gets a new stream rather than wait behind the work of a dead one.
constexpr std::size_t most_busy_spares = 16;

struct Pool {
  std::recursive_mutex mutex;
  std::vector<Stream*> all;
  std::map<std::pair<const Device*, bool>, std::vector<Stream*>> spare;
  std::map<const Device*, Stream*> of_runtime;
  std::map<const _cl_command_queue*, Stream*> adopted;
};

bool is_idle(Stream& stream) {
  const EventPtr tail = stream.tail();
  return !tail || stream.poll(*tail) == Status::complete;
}

} // namespace

Stream& Stream::lease(Device& device, bool profiling) {
  auto& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  std::vector<Stream*>& spare = pool.spare[{&device, profiling}];
  for (auto candidate = spare.begin(); candidate != spare.end(); ++candidate) {
    Stream& stream = **candidate;
    if (!is_idle(stream) && spare.size() < most_busy_spares) continue;
    spare.erase(candidate);
    stream.take_errors();
    return stream;
  }
  return create(device, profiling, nullptr);
}

Stream& Stream::adopt(Device& device, bool profiling, _cl_command_queue* handle) {
  auto& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  Stream*& stream = pool.adopted[handle];
  if (stream == nullptr) stream = &create(device, profiling, handle);
  return *stream;
}

/// The pool is locked.
Stream& Stream::create(Device& device, bool profiling, _cl_command_queue* adopted) {
  Stream& stream = *immortal<Pool>().all.emplace_back(new Stream(device, profiling, adopted));
  finish_work_at_exit();
  if (opencl::quirks::ends_with_main_thread(device.capabilities())) shut_down_with_main_thread();
  return stream;
}

void Stream::give_back() {
  if (const EventPtr last = tail(); !last || last->is_complete()) temporaries_.clear();
  allow_holding(false);
  auto& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  pool.spare[{&device_, profiling_}].push_back(this);
}

Stream& Stream::of_runtime(Device& device) {
  auto& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  Stream*& stream = pool.of_runtime[&device];
  if (stream == nullptr) stream = &lease(device, false);
  return *stream;
}

std::vector<EventPtr> Stream::unfinished_tails() {
  auto& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  std::vector<EventPtr> tails;
  for (Stream* stream : pool.all)
    if (EventPtr tail = stream->tail(); tail && !tail->is_complete()) tails.push_back(std::move(tail));
  return tails;
}

} // namespace spoke::core
