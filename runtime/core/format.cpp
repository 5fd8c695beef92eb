// Each conversion is handed to the C library alone, with an argument of the type that it names.
#include "runtime/core/format.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace spoke::core {
namespace {

template <class Value> std::string formatted(const std::string& style, Value value) {
  std::string text(std::max(std::snprintf(nullptr, 0, style.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, style.c_str(), value);
  return text;
}

struct Converter {
  template <class T> T next() {
    used = (used + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    T value{};
    if (used <= arguments.size()) std::memcpy(static_cast<void*>(&value), &arguments[used - sizeof(T)], sizeof value);
    return value;
  }

  std::string convert(std::string_view text) {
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
      return formatted(style + "ll" + kind, next<long long>());
    if (is_one_of("diouxXc"))
      return formatted(style.append(kind == 'c' ? 0 : std::min<std::size_t>(std::ranges::count(text, 'h'), 2), 'h') +
                           kind,
                       next<int>());
    if (is_one_of("aAeEfFgG")) return formatted(style + kind, next<double>());
    if (kind == 's') return formatted(style + kind, text_at(next<std::uint64_t>()).c_str());
    if (kind == 'p') return formatted(style + kind, next<void*>());
    return std::string(kind == '%' ? "%" : text);
  }

  std::span<const std::byte> arguments;
  const std::function<std::string(std::uint64_t)>& text_at;
  std::size_t used = 0;
};

} // namespace

std::string format_message(std::string_view format, std::span<const std::byte> arguments,
                           const std::function<std::string(std::uint64_t)>& text_at) {
  Converter converter{arguments, text_at};
  std::string text;
  for (std::size_t percent = 0; (percent = format.find('%')) != format.npos;) {
    const std::size_t end =
        std::min(format.find_first_not_of("-+ #0123456789.*hlzjtL", percent + 1), format.size() - 1);
    text.append(format.substr(0, percent)).append(converter.convert(format.substr(percent, end + 1 - percent)));
    format.remove_prefix(end + 1);
  }
  return text.append(format);
}

} // namespace spoke::core
