// Runs the small kernels that check what a driver claims, and remembers what they showed.
#include "runtime/core/probe.hpp"

#include "runtime/core/disk_cache.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/raw_memory.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/device.hpp"

#include <map>

namespace spoke::core {
namespace {

struct Answers {
  std::mutex mutex;
  std::map<std::pair<const Device*, std::string>, unsigned> known;
};

} // namespace

std::optional<opencl::Program> build_probe(const Device& device, const std::string& source, bool needs_opencl_c_2) {
  const char* options = !needs_opencl_c_2                               ? "-w -cl-std=CL1.2"
                        : device.capabilities().opencl_c_version >= 300 ? "-w -cl-std=CL3.0"
                                                                        : "-w -cl-std=CL2.0";
  try {
    return opencl::Program::from_source(device.driver(), source, options);
  } catch (const Error& error) {
    if (!opencl::is_refusal_to_build(error)) throw;
    return std::nullopt;
  }
}

std::vector<std::uint32_t> run_probe(const Device& device, opencl::Kernel& kernel, std::array<std::size_t, 3> group,
                                     std::size_t groups, std::size_t words) {
  std::vector<std::uint32_t> results(words);
  const std::size_t bytes = words * sizeof results[0];
  const RawMemory memory = require_memory(&device, MemoryKind::device, bytes);
  opencl::CommandQueue queue(device.driver(), false);
  queue.copy(memory.get(), results.data(), bytes);
  queue.finish();
  kernel.begin_arguments(false);
  kernel.set_pointer(0, memory.get());
  queue.launch(kernel, 3, {group[0] * groups, group[1], group[2]}, group);
  queue.copy(results.data(), memory.get(), bytes);
  queue.finish();
  return results;
}

unsigned remembered(const Device& device, const std::string& question, const std::function<unsigned()>& find) {
  auto& answers = immortal<Answers>();
  const std::lock_guard lock(answers.mutex);
  if (const auto known = answers.known.find({&device, question}); known != answers.known.end()) return known->second;
  const DiskCache cache = DiskCache::of_user();
  const std::string key = cache_key_for(device.capabilities()) + question;
  std::optional<std::string> answer = cache.load(key);
  if (!answer) {
    const TraceSpan span("probe", [&] { return question; });
    cache.store(key, answer.emplace(std::to_string(find())));
  }
  return answers.known[{&device, question}] = std::stoul(*answer);
}

} // namespace spoke::core
