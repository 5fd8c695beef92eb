// Makes a launch's spoke::detail::launch_data, and prints the messages that come back in it.
#include "runtime/sycl/launch_data.hpp"

#include "runtime/opencl/command_queue.hpp"
#include "runtime/sycl/kernel_output.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>

namespace spoke::detail {
namespace {

constexpr std::size_t word = sizeof(std::uint64_t);
constexpr std::size_t least_words = (std::size_t{8} << 20) / word, most_words = (std::size_t{256} << 20) / word;
// A value that prints as one character takes two words, and so may a manipulator before it.
constexpr std::size_t words_per_character = 4;

bool prints(device_code& code) { return core::manifest_of(code).has(spirv::Feature::prints); }

std::vector<std::uint64_t> table_of(device_code& code, const Specializations& values) {
  std::vector<core::SpecializationUse> uses = core::specializations_of(code);
  std::erase_if(uses, [](const core::SpecializationUse& use) { return !use.is_external; });
  std::vector<std::uint64_t> words((sizeof(launch_data) + uses.size() * sizeof(constant_entry)) / word);
  words[offsetof(launch_data, constants) / word] = uses.size();
  std::size_t offset = sizeof(launch_data);
  for (const core::SpecializationUse& use : uses) {
    constexpr std::size_t alignment = 128 / word;
    const constant_entry entry{use.constant.key, (words.size() + alignment - 1) / alignment * alignment};
    words.resize(entry.place + (use.constant.size + word - 1) / word);
    std::memcpy(&words[offset / word], &entry, sizeof entry);
    std::memcpy(&words[entry.place], values.value_of(use.id), use.constant.size);
    offset += sizeof entry;
  }
  return words;
}

} // namespace

bool LaunchData::is_needed(device_code& code) {
  return prints(code) || std::ranges::any_of(core::specializations_of(code), &core::SpecializationUse::is_external);
}

LaunchData::LaunchData(device_code& code, const Specializations& values, std::size_t characters, core::Queue& queue)
    : device_(queue.device()), start_(table_of(code, values)), end_(start_.size()) {
  if (prints(code))
    end_ =
        std::max(2 * end_, std::clamp(std::min(characters, most_words) * words_per_character, least_words, most_words));
  const std::array<std::uint32_t, 2> places{static_cast<std::uint32_t>(start_.size()),
                                            static_cast<std::uint32_t>(end_)};
  std::memcpy(start_.data(), places.data(), sizeof places);
  memory_ = queue.temporary(end_ * word);
}

core::Copy LaunchData::upload() const { return {{start_.data()}, {memory_.address}, {start_.size() * word, 1, 1}}; }

void LaunchData::print() const {
  std::optional<opencl::CommandQueue> courier;
  if (!device_.capabilities().is_host()) courier.emplace(device_.driver(), false);
  const auto read = [&](void* to, std::size_t place, std::size_t bytes) {
    const void* from = static_cast<const std::uint64_t*>(memory_.address) + place;
    if (!courier) return static_cast<void>(std::memcpy(to, from, bytes));
    courier->copy(to, from, bytes);
    courier->finish();
  };
  launch_data header{};
  read(&header, 0, sizeof header);
  std::vector<std::uint64_t> words(std::clamp<std::size_t>(header.next_message, start_.size(), end_) - start_.size());
  if (words.empty()) return;
  read(words.data(), start_.size(), words.size() * word);
  const std::string text = format_messages(words);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (header.next_message > end_)
    std::fprintf(stderr, "Spoke: a kernel's output filled the %s that its launch had, and the rest was dropped\n",
                 core::describe_bytes(end_ * word).c_str());
}

} // namespace spoke::detail
