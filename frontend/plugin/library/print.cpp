// The calls that a printf is taken apart into: one for each argument, and then one for the format.
#include <spoke/detail/messages.hpp>

using namespace spoke::detail;

namespace {

bool is_modifier(char part) {
  return (part >= '0' && part <= '9') || part == '-' || part == '+' || part == ' ' || part == '#' || part == '.' ||
         part == '*' || part == 'h' || part == 'l' || part == 'z' || part == 'j' || part == 't' || part == 'L';
}

/// The letter of the conversion that takes this argument, or zero.
char conversion_of(const char* format, int argument) {
  for (bool is_open = false; *format != 0; ++format) {
    if (*format == '%' || !is_open) {
      is_open = *format == '%' && !is_open;
      continue;
    }
    is_open = is_modifier(*format);
    if ((!is_open || *format == '*') && argument-- == 0) return *format;
  }
  return 0;
}

} // namespace

extern "C" {

void spoke_print_value(message_kind kind, std::uint64_t bits) { send(printf_channel, kind, bits); }

void spoke_print_pointer(const char* format, int argument, const char* pointer) {
  if (pointer != nullptr && conversion_of(format, argument) == 's')
    send_text(printf_channel, message_kind::text, pointer);
  else
    send(printf_channel, message_kind::pointer, reinterpret_cast<std::uintptr_t>(pointer));
}

int spoke_print_format(const char* format) {
  send_text(printf_channel, message_kind::format, format);
  return 0;
}

int puts(const char* text) {
  send_text(printf_channel, message_kind::text, text);
  return spoke_print_format("%s\n");
}

} // extern "C"
