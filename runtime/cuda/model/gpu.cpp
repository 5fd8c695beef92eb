// Devices and contexts.
#include "runtime/cuda/model/gpu.hpp"

#include "runtime/core/immortal.hpp"
#include "runtime/cuda/model/call.hpp"
#include "runtime/cuda/model/memory.hpp"
#include "runtime/cuda/model/stream.hpp"
#include "runtime/cuda/model/thread_state.hpp"
#include "spirv/ptx_messages.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace spoke::cuda {
namespace {

enum Limit : std::uint8_t { stack_size, printf_buffer, heap_size };

/// The list ends at the first entry that names no device.
std::vector<core::Device*> visible(const std::vector<core::Device*>& all) {
  const char* setting = std::getenv("CUDA_VISIBLE_DEVICES");
  if (setting == nullptr) return all;
  std::vector<core::Device*> chosen;
  std::istringstream list(setting);
  for (std::string entry; std::getline(list, entry, ',');) {
    std::size_t index = SIZE_MAX;
    std::from_chars(entry.data(), entry.data() + entry.size(), index);
    if (index >= all.size() || std::ranges::count(chosen, all[index]) != 0) break;
    chosen.push_back(all[index]);
  }
  return chosen;
}

std::vector<Gpu*> find_gpus() {
  std::vector<core::Device*> devices;
  try {
    devices.push_back(&core::default_device());
  } catch (const core::Error& error) {
    say_once(error.what());
    return {};
  }
  for (core::Device* other : devices.front()->platform().devices)
    if (other != devices.front() && other->opens()) devices.push_back(other);
  std::vector<Gpu*> found;
  for (core::Device* device : visible(devices)) found.push_back(new Gpu(*device, static_cast<int>(found.size())));
  return found;
}

} // namespace

Gpu::Gpu(core::Device& device, int ordinal)
    : device(device), ordinal(ordinal), core_context(core::default_context(device.platform())),
      primary(new Context{*this, true}),
      limits_{{stack_size, 1024}, {printf_buffer, 8 * ptx::MessageBuffer::capacity}, {heap_size, 0}} {
  contexts().add(primary);
}

std::shared_ptr<Stream> Gpu::new_stream(unsigned flags) {
  auto stream = std::make_shared<Stream>(*this, flags);
  const std::lock_guard lock(mutex_);
  std::erase_if(streams_,
                [](const std::shared_ptr<Stream>& other) { return other.use_count() == 1 && other->has_finished(); });
  return streams_.emplace_back(std::move(stream));
}

std::vector<std::shared_ptr<Stream>> Gpu::streams() {
  const std::lock_guard lock(mutex_);
  return streams_;
}

std::shared_ptr<Stream> Gpu::legacy_stream() {
  std::call_once(has_legacy_, [&] { legacy_ = new_stream(Stream::legacy); });
  return legacy_;
}

void Gpu::synchronise() {
  for (const std::shared_ptr<Stream>& stream : streams()) stream->finish();
  check();
}

void Gpu::reset(const Context& context) {
  for (const std::shared_ptr<Stream>& stream : streams()) stream->finish();
  free_all_of(context);
  fault = success;
  if (context.is_primary) ++resets;
}

std::size_t Gpu::limit(int which) {
  const std::lock_guard lock(mutex_);
  require(limits_.contains(which), unsupported_limit);
  return limits_[which];
}

void Gpu::set_limit(int which, std::size_t value) {
  const std::lock_guard lock(mutex_);
  require(limits_.contains(which), unsupported_limit);
  // Kernels use neither a stack nor a heap, so any size is enough. The buffer's size is fixed.
  if (which != printf_buffer) limits_[which] = value;
}

const std::vector<Gpu*>& gpus() {
  static const auto* all = new std::vector(find_gpus());
  require(!all->empty(), no_device);
  return *all;
}

Gpu& gpu_at(int ordinal) {
  require(ordinal >= 0 && ordinal < std::ssize(gpus()), invalid_device);
  return *gpus()[ordinal];
}

Handles<Context, invalid_context>& contexts() { return core::immortal<Handles<Context, invalid_context>>(); }

std::vector<std::shared_ptr<Context>>& context_stack() { return thread_state<std::vector<std::shared_ptr<Context>>>(); }

void set_current(std::shared_ptr<Context> context) {
  auto& stack = context_stack();
  if (!stack.empty()) stack.pop_back();
  if (context) stack.push_back(std::move(context));
}

Context& current_context() {
  auto& stack = context_stack();
  if (stack.empty()) {
    require(current_call().api == Api::runtime, invalid_context);
    stack.push_back(gpu_at(0).primary);
  }
  return *stack.back();
}

Gpu& current_gpu() {
  Gpu& gpu = current_context().gpu;
  gpu.check();
  return gpu;
}

} // namespace spoke::cuda
