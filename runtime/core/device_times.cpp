// Keeps each command's events until it has run. Kernels' code is left beside the trace, for estimates of their work.
#include "runtime/core/device_times.hpp"

#include "runtime/core/disk_cache.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/kernel.hpp"
#include "runtime/core/memory.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/quirks.hpp"
#include "spirv/binary.hpp"

#include <cstring>
#include <deque>
#include <fstream>

namespace spoke::core {

struct TimedCommand {
  const Device* device;
  std::string name;
  const char* category;
  std::string arguments;
  bool is_timed_by_host = false;
  std::uint64_t issued = 0;
  opencl::CommandQueue::Recording events{};
};

namespace {

bool is_profiling() { return opencl::times_all_commands() && tracing(); }

std::string json_list(std::span<const std::uint64_t> numbers) {
  std::string text;
  for (const std::uint64_t number : numbers) text.append(text.empty() ? "" : ",").append(std::to_string(number));
  return '[' + text + ']';
}

class Log {
public:
  /// The name of the file that holds the kernel's image; empty if there is none.
  std::string file_of(const KernelCode& code) {
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = files_.try_emplace(&code);
    const std::optional<spirv::LinkedKernel> kernel = is_new && !trace_folder().empty() ? code.linked() : std::nullopt;
    if (!kernel) return known->second;
    const std::vector<unsigned char> image =
        spirv::encode_image({kernel->manifest, spirv::write_binary(kernel->module)});
    known->second = spirv::peek_hash(image).hex() + ".image";
    std::ofstream(trace_folder() + '/' + known->second)
        .write(reinterpret_cast<const char*>(image.data()), std::ssize(image));
    return known->second;
  }

  void add(const opencl::CommandQueue& queue, TimedCommand command) {
    const std::lock_guard lock(mutex_);
    // Above any thread's id.
    const long number = (1L << 24) + std::ssize(lanes_);
    Lane& lane = lanes_.try_emplace(queue.handle(), Lane{number, {}}).first->second;
    if (!clock_offsets_.contains(command.device)) introduce(*command.device);
    if (command.is_timed_by_host) return write(command, lane, command.issued, host_time());
    if (command.events.last) lane.unfinished.push_back(std::move(command));
  }

  void write_finished() {
    const std::lock_guard lock(mutex_);
    for (auto& [handle, lane] : lanes_)
      // A command that failed has no times, and is dropped.
      for (bool is_finished = true; !lane.unfinished.empty(); lane.unfinished.pop_front()) {
        failure_of([&] { is_finished = try_to_write(lane.unfinished.front(), lane); });
        if (!is_finished) break;
      }
  }

private:
  struct Lane {
    long number;
    std::deque<TimedCommand> unfinished;
  };

  void introduce(const Device& device) {
    clock_offsets_[&device] = INT64_MIN;
    const std::string key = spirv::hash_text(cache_key_for(device.capabilities()) + name_of(device.route())).hex();
    const std::uint64_t now = host_time();
    write_to_trace({device.capabilities().name, "device", now, now, 0,
                    R"("device":)" + std::to_string(device.index()) + R"(,"key":)" + json_string(key) +
                        R"(,"builds_at_launch":)" +
                        (opencl::quirks::builds_at_launch(device.capabilities()) ? "true" : "false")});
  }

  bool try_to_write(const TimedCommand& command, const Lane& lane) {
    _cl_event *last = command.events.last.get(), *first = command.events.first ? command.events.first.get() : last;
    if (opencl::progress_of(last) != opencl::Progress::complete) return false;
    // No command is queued before it is issued, so the largest difference is the nearest to that of the clocks.
    std::int64_t& offset = clock_offsets_[command.device];
    offset = std::max(offset, static_cast<std::int64_t>(command.issued - opencl::queued_time(first)));
    write(command, lane, opencl::start_time(first) + offset, opencl::end_time(last) + offset);
    return true;
  }

  static void write(const TimedCommand& command, const Lane& lane, std::uint64_t start, std::uint64_t end) {
    write_to_trace({command.name, command.category, start, std::max(start, end), lane.number,
                    R"("device":)" + std::to_string(command.device->index()) + command.arguments});
  }

  std::mutex mutex_;
  std::map<const KernelCode*, std::string> files_;
  std::map<const void*, Lane> lanes_;
  std::map<const Device*, std::int64_t> clock_offsets_;
};

std::vector<std::uint64_t> argument_values(const LaunchStep& launch) {
  using spirv::ArgumentKind;
  std::vector<std::uint64_t> values;
  for (const spirv::Argument& argument : launch.kernel->code.manifest().arguments) {
    std::uint64_t& value = values.emplace_back(0);
    if (argument.kind == ArgumentKind::launch_range) value = launch.range[argument.offset];
    if (argument.kind == ArgumentKind::value || argument.kind == ArgumentKind::maybe_pointer)
      std::memcpy(&value, &launch.closure[argument.offset], std::min<std::size_t>(argument.size, sizeof value));
  }
  return values;
}

bool is_on_device(const void* pointer, const Device& device) {
  if (const std::optional<Allocation> allocation = find_allocation(pointer))
    return allocation->kind != MemoryKind::host;
  return !device.capabilities().is_host() && !device.driver().memory().is_foreign(pointer);
}

} // namespace

DeviceSpan::DeviceSpan(opencl::CommandQueue& queue, const LaunchStep& launch) : queue_(queue) {
  if (!is_profiling()) [[likely]]
    return;
  const KernelCode& code = launch.kernel->code;
  begin({&launch.kernel->device, code.manifest().name, "kernel",
         R"(,"variant":)" + json_string(code.rewrites()) + R"(,"global":)" + json_list(launch.global) + R"(,"local":)" +
             json_list(launch.local) + R"(,"image":)" + json_string(immortal<Log>().file_of(code)) + R"(,"values":)" +
             json_list(argument_values(launch))},
        true);
}

DeviceSpan::DeviceSpan(opencl::CommandQueue& queue, const Device& device, const Copy& copy) : queue_(queue) {
  if (!is_profiling()) return;
  constexpr std::array names{"host to host", "host to device", "device to host", "device to device"};
  begin_transfer(device, names[2 * is_on_device(copy.from.pointer, device) + is_on_device(copy.to.pointer, device)],
                 copy.extents[0] * copy.extents[1] * copy.extents[2], true);
}

DeviceSpan::DeviceSpan(opencl::CommandQueue& queue, const Device& device, const char* transfer, std::size_t bytes,
                       bool has_event)
    : queue_(queue) {
  if (is_profiling()) begin_transfer(device, transfer, bytes, has_event);
}

void DeviceSpan::begin_transfer(const Device& device, const char* name, std::size_t bytes, bool has_event) {
  begin({&device, name, "transfer", R"(,"bytes":)" + std::to_string(bytes)}, has_event);
}

void DeviceSpan::begin(TimedCommand command, bool has_event) {
  command_ = new TimedCommand(std::move(command));
  command_->is_timed_by_host = !has_event || !queue_.has_clock();
  command_->is_timed_by_host ? queue_.drain() : queue_.witness(&command_->events);
  command_->issued = host_time();
}

void DeviceSpan::end() noexcept {
  const std::unique_ptr<TimedCommand> command(command_);
  command->is_timed_by_host ? queue_.drain() : queue_.witness(nullptr);
  immortal<Log>().add(queue_, std::move(*command));
  trace_finished_commands();
}

void trace_finished_commands() noexcept {
  if (is_profiling() && !opencl::drivers_abandoned()) immortal<Log>().write_finished();
}

} // namespace spoke::core
