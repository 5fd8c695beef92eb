// Each conversion is handed to the C library alone, with an argument of the type that it names.
#include "runtime/core/messages.hpp"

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

class Message {
public:
  Message(std::span<const std::uint64_t> arguments, Strings& strings)
      : arguments_(std::as_bytes(arguments)), strings_(strings) {}

  void print(std::string_view format) {
    for (std::size_t percent = 0; (percent = format.find('%')) != format.npos;) {
      std::fwrite(format.data(), 1, percent, stdout);
      const std::size_t end =
          std::min(format.find_first_not_of("-+ #0123456789.*hlzjtL", percent + 1), format.size() - 1);
      convert(format.substr(percent, end + 1 - percent));
      format.remove_prefix(end + 1);
    }
    std::fwrite(format.data(), 1, format.size(), stdout);
  }

private:
  /// Zero if the format asks for more than was passed.
  template <class T> T next() {
    used_ = (used_ + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    T value{};
    if (used_ <= arguments_.size()) std::memcpy(&value, &arguments_[used_ - sizeof(T)], sizeof value);
    return value;
  }

  void convert(std::string_view text) {
    const char kind = text.back();
    const auto is_one_of = [&](std::string_view kinds) { return kinds.find(kind) != kinds.npos; };
    std::string style;
    for (const char part : text.substr(0, std::min(text.find_first_of("hlzjtL"), text.size() - 1))) {
      const int given = part == '*' ? next<int>() : 0;
      // A negative precision counts as none.
      if (given < 0 && style.ends_with('.'))
        style.pop_back();
      else
        style += part == '*' ? std::to_string(given) : std::string(1, part);
    }
    if (is_one_of("diouxX") && text.find_first_of("lzjt") != text.npos)
      std::printf((style + "ll" + kind).c_str(), next<long long>());
    else if (is_one_of("diouxXc"))
      std::printf(
          (style.append(kind == 'c' ? 0 : std::min<std::size_t>(std::ranges::count(text, 'h'), 2), 'h') + kind).c_str(),
          next<int>());
    else if (is_one_of("aAeEfFgG"))
      std::printf((style + kind).c_str(), next<double>());
    else if (kind == 's')
      std::printf((style + kind).c_str(), strings_.at(next<std::uint64_t>()).c_str());
    else if (kind == 'p')
      std::printf((style + kind).c_str(), next<void*>());
    else
      std::fwrite(text.data(), 1, kind == '%' ? 1 : text.size(), stdout);
  }

  std::span<const std::byte> arguments_;
  std::size_t used_ = 0;
  Strings& strings_;
};

} // namespace

void print_messages(const ptx::MessageBuffer& messages, const Device& device) {
  Strings strings(device);
  std::span words(messages.words, std::min(messages.used, ptx::MessageBuffer::capacity));
  for (; !words.empty() && words[0] >= 2 && words[0] <= words.size(); words = words.subspan(words[0]))
    Message(words.subspan(2, words[0] - 2), strings).print(strings.at(words[1]));
  std::fflush(stdout);
  if (messages.lost != 0)
    std::fputs("Spoke: a kernel's printf calls filled the 1 MiB that a launch has, and the rest were dropped\n",
               stderr);
}

} // namespace spoke::core
