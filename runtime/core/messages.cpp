// Prints what a kernel in PTX passed to printf.
#include "runtime/core/messages.hpp"

#include "runtime/core/format.hpp"
#include "runtime/core/memory.hpp"
#include "runtime/opencl/command_queue.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>

namespace spoke::core {
namespace {

class Strings {
public:
  explicit Strings(const Device& device) : device_(device) {}

  const std::string& at(std::uint64_t address) {
    const auto [entry, is_new] = known_.try_emplace(address);
    if (is_new) entry->second = read(reinterpret_cast<const std::byte*>(address));
    return entry->second;
  }

private:
  std::string read(const std::byte* start) {
    const std::optional<Allocation> allocation = find_allocation(start);
    if (!allocation) return start == nullptr ? "(null)" : "(a string outside global memory)";
    const std::size_t most = allocation->start + allocation->bytes - start;
    const auto* characters = reinterpret_cast<const char*>(start);
    if (allocation->kind != MemoryKind::device || device_.capabilities().is_host())
      return {characters, strnlen(characters, most)};
    if (!courier_) courier_.emplace(device_.driver(), false);
    std::string text;
    while (text.size() < most && text.find('\0') == text.npos) {
      text.resize(std::min(most, 2 * text.size() + 256));
      courier_->copy(text.data(), start, text.size());
      courier_->finish();
    }
    return text.substr(0, text.find('\0'));
  }

  const Device& device_;
  std::optional<opencl::CommandQueue> courier_;
  std::map<std::uint64_t, std::string> known_;
};

} // namespace

void print_messages(const ptx::MessageBuffer& messages, const Device& device) {
  Strings strings(device);
  std::span words(messages.words, std::min(messages.used, ptx::MessageBuffer::capacity));
  for (; !words.empty() && words[0] >= 2 && words[0] <= words.size(); words = words.subspan(words[0])) {
    const std::string text = format_message(strings.at(words[1]), std::as_bytes(words.subspan(2, words[0] - 2)),
                                            [&](std::uint64_t address) { return strings.at(address); });
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
  std::fflush(stdout);
  if (messages.lost != 0)
    std::fputs("Spoke: a kernel's printf calls filled the 1 MiB that a launch has, and the rest were dropped\n",
               stderr);
}

} // namespace spoke::core
