// Hand-assembled kernels and shorthands, so that the core is tested without the compiler or SYCL.
#pragma once

#include "runtime/core/memory.hpp"
#include "runtime/core/queue.hpp"
#include "spirv/manifest.hpp"

#include <algorithm>
#include <future>

namespace rig {

using namespace spoke::core;
using Code = spoke::detail::device_code;
using Words = std::vector<std::uint32_t>;

/// The closure of all kernels here.
struct Closure {
  const void* data = nullptr;
  std::uint32_t value = 0;
};

/// `body` follows the parameters of a kernel with the manifest's arguments. See rig.cpp for the ids that it may use.
Code* assemble_kernel(spoke::spirv::Manifest manifest, const std::string& parameter_types, const std::string& body);

/// data[i] = data[i] * 31 + value, for each i of a range of up to three dimensions. Two of these do not commute.
Code* step_kernel();
/// The same, with the closure in a buffer.
Code* indirect_step_kernel();
inline std::uint32_t stepped(std::uint32_t word, std::uint32_t value) { return word * 31 + value; }

Launch launch_of(Code* code, const Closure& closure, std::size_t items);

/// The default device, as it would be with memory of its own and a context of its own. It has the best memory that the
/// driver offers (0), fine-grained SVM (1), coarse-grained SVM (2) or plain buffers (3), unless it has only worse.
Device& separate_device(int which);

inline bool follows_stored_pointers(const Device& device) {
  return device.capabilities().pointer_memory != spoke::opencl::PointerMemory::buffers;
}

std::shared_ptr<Queue> make_queue(Queue::Options options = {}, Device& device = default_device());

EventPtr submit(Queue& queue, const Command& command, const std::vector<EventPtr>& after = {},
                const std::vector<Requirement>& requirements = {});
EventPtr submit_task(Queue& queue, const std::function<void()>& task, const std::vector<EventPtr>& after = {},
                     const std::vector<Requirement>& requirements = {});

/// Zeroed words of shared memory.
struct Shared {
  explicit Shared(std::size_t count, Device& device = default_device());
  Shared(const Shared&) = delete;
  ~Shared() { deallocate(data); }
  Words words() const { return {data, data + count}; }
  EventPtr step(Queue& queue, std::uint32_t value, const std::vector<EventPtr>& after = {}) const;

  std::size_t count;
  std::uint32_t* data;
};

/// Blocks host tasks until it is opened. They give up after a while, so that a fault fails instead of hanging.
class Gate {
public:
  std::function<void()> task();
  /// Whether the tasks were still waiting.
  bool open();

private:
  std::promise<void> opening_;
  std::shared_ptr<std::atomic<bool>> gave_up_ = std::make_shared<std::atomic<bool>>();
  std::shared_future<void> opened_ = opening_.get_future().share();
};

/// Whether `action` throws an Error of that kind, with `text` in its message.
bool fails(ErrorKind kind, const std::string& text, const std::function<void()>& action);

} // namespace rig
