// The programs that this process has built, by what the driver was given.
#include "runtime/core/built_programs.hpp"

#include "runtime/core/immortal.hpp"
#include "spirv/image.hpp"

#include <map>
#include <mutex>

namespace spoke::core {
namespace {

struct BuiltPrograms {
  using Key = std::tuple<const Device*, spirv::ContentHash, std::string>;
  std::mutex mutex;
  std::map<Key, opencl::Program> programs;
};

spirv::ContentHash hash_of(const DriverInput& input) {
  if (input.words.empty()) return spirv::hash_text(input.source);
  return spirv::hash_bytes(
      {reinterpret_cast<const unsigned char*>(input.words.data()), std::span(input.words).size_bytes()});
}

} // namespace

opencl::Program program_for(const Device& device, const DriverInput& input, const std::string& options) {
  auto& built = immortal<BuiltPrograms>();
  const BuiltPrograms::Key key{&device, hash_of(input), options};
  std::unique_lock lock(built.mutex);
  if (const auto found = built.programs.find(key); found != built.programs.end()) return found->second;
  lock.unlock();
  const auto program = input.words.empty() ? opencl::Program::from_source(device.driver(), input.source, options)
                                           : opencl::Program::from_spirv(device.driver(), input.words, options);
  lock.lock();
  return built.programs.try_emplace(key, program).first->second;
}

} // namespace spoke::core
