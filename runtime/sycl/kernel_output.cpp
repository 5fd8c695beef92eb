// Each work-item has a std::ostream for each channel, so manipulators mean what they do on the host.
#include "runtime/sycl/kernel_output.hpp"

#include "runtime/core/format.hpp"
#include "spirv/round_up.hpp"

#include <sycl/stream.hpp>

#include <bit>
#include <map>
#include <sstream>

namespace spoke::detail {
namespace {

struct Message {
  message_kind kind;
  std::uint64_t value;
  std::string_view text;

  double real() const {
    return kind == message_kind::float32 ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                                         : std::bit_cast<double>(value);
  }
};

std::string format_printf(std::string_view format, std::span<const Message> arguments) {
  // A string stands in the arguments as its index, where no pointer can be.
  constexpr std::uint64_t first_text = 1;
  std::vector<std::byte> bytes;
  const auto add = [&](auto value) {
    bytes.resize(round_up(bytes.size(), sizeof value) + sizeof value);
    std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
  };
  for (const Message& argument : arguments) {
    if (argument.kind == message_kind::int32)
      add(static_cast<std::uint32_t>(argument.value));
    else if (argument.kind == message_kind::float32)
      add(argument.real());
    else
      add(argument.kind == message_kind::text ? first_text + (&argument - arguments.data()) : argument.value);
  }
  return core::format_message(format, bytes, [&](std::uint64_t index) {
    return std::string(index - first_text < arguments.size() ? arguments[index - first_text].text : "(null)");
  });
}

/// What lasts of a stream from one flush to the next.
struct Style {
  std::ios::fmtflags flags = std::ios::dec;
  std::streamsize precision = 6, width = 0;
};

void manipulate(std::ostream& out, sycl::stream_manipulator manipulator) {
  using enum sycl::stream_manipulator;
  switch (manipulator) {
  case flush: break;
  case endl: out.put('\n'); break;
  case dec: out << std::dec; break;
  case hex: out << std::hex; break;
  case oct: out << std::oct; break;
  case noshowbase: out << std::noshowbase; break;
  case showbase: out << std::showbase; break;
  case noshowpos: out << std::noshowpos; break;
  case showpos: out << std::showpos; break;
  case fixed: out << std::fixed; break;
  case scientific: out << std::scientific; break;
  case hexfloat: out << std::hexfloat; break;
  case defaultfloat: out << std::defaultfloat; break;
  }
}

void write(std::ostream& out, const Message& message) {
  using enum message_kind;
  switch (message.kind) {
  case none:
  case format: break;
  case text: out << message.text; break;
  case character: out << static_cast<char>(message.value); break;
  case int16: out << static_cast<std::int16_t>(message.value); break;
  case int32: out << static_cast<std::int32_t>(message.value); break;
  case int64: out << static_cast<std::int64_t>(message.value); break;
  case unsigned_integer: out << message.value; break;
  case float32:
  case float64: out << message.real(); break;
  case pointer: out << reinterpret_cast<const void*>(message.value); break;
  case manipulator: manipulate(out, static_cast<sycl::stream_manipulator>(message.value)); break;
  case precision: out.precision(static_cast<int>(message.value)); break;
  case width: out.width(static_cast<int>(message.value)); break;
  }
}

class Printer {
public:
  Printer() { out_.imbue(std::locale::classic()); }

  void add(std::uint64_t header, const Message& message) {
    Writer& writer = writers_[header >> message_channel_shift];
    if (message.kind == message_kind::format) {
      out_.width(0);
      out_ << format_printf(message.text, std::exchange(writer.pending, {}));
      return;
    }
    writer.pending.push_back(message);
    const auto manipulator = static_cast<sycl::stream_manipulator>(message.value);
    if (message.kind == message_kind::manipulator && (manipulator == sycl::endl || manipulator == sycl::flush))
      flush(writer);
  }

  std::string finish() {
    for (auto& [key, writer] : writers_)
      if (static_cast<std::uint8_t>(key) != printf_channel) flush(writer);
    return std::move(out_).str();
  }

private:
  struct Writer {
    Style style;
    std::vector<Message> pending;
  };

  void flush(Writer& writer) {
    out_.flags(writer.style.flags);
    out_.precision(writer.style.precision);
    out_.width(writer.style.width);
    for (const Message& message : std::exchange(writer.pending, {})) write(out_, message);
    writer.style = {out_.flags(), out_.precision(), out_.width()};
  }

  std::ostringstream out_;
  /// By work-item and channel.
  std::map<std::uint64_t, Writer> writers_;
};

} // namespace

std::string format_messages(std::span<const std::uint64_t> words) {
  Printer printer;
  while (words.size() >= 2) {
    Message message{static_cast<message_kind>(words[0]), words[1], {}};
    const bool has_text = message.kind == message_kind::text || message.kind == message_kind::format;
    const std::size_t length = has_text ? message.value : 0;
    if (message.kind == message_kind::none || length > words.subspan(2).size_bytes()) break;
    message.text = {reinterpret_cast<const char*>(words.data() + 2), length};
    printer.add(words[0], message);
    words = words.subspan(2 + (length + 7) / 8);
  }
  return printer.finish();
}

} // namespace spoke::detail
