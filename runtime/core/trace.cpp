// Records what the runtime does in the file that SPOKE_TRACE names.
#include "runtime/core/trace.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace spoke::core {
namespace {

std::FILE* open_trace() {
  const char* path = std::getenv("SPOKE_TRACE");
  if (path == nullptr || *path == '\0') return nullptr;
  const std::string name = trace_folder().empty() ? path : trace_folder() + '/' + std::to_string(getpid()) + ".json";
  std::FILE* file = std::fopen(name.c_str(), "we");
  if (file == nullptr) {
    std::fprintf(stderr, "spoke: not tracing, since SPOKE_TRACE='%s' cannot be written: %s\n", path,
                 std::strerror(errno));
    return nullptr;
  }
  // The format lets the array stay open, so the trace of a program that crashed can be read too.
  std::fputs("[\n", file);
  return file;
}

std::FILE* trace_file() {
  static std::FILE* const file = open_trace();
  return file;
}

/// Of the character that the text starts with; zero if that is not valid UTF-8.
std::size_t character_bytes(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t bytes = std::countl_one(lead);
  if (bytes == 0) return 1;
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return 0;
  char32_t code = lead & (0x7FU >> bytes);
  for (const unsigned char next : text.substr(1, bytes - 1)) {
    if (next >> 6U != 2) return 0;
    code = code << 6U | (next & 0x3FU);
  }
  const bool is_shortest = code >= std::array{0x80U, 0x800U, 0x10000U}[bytes - 2];
  return is_shortest && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? bytes : 0;
}

} // namespace

std::uint64_t host_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool tracing() { return trace_file() != nullptr; }

const std::string& trace_folder() {
  static const auto* const folder = [] {
    const char* path = std::getenv("SPOKE_TRACE");
    struct stat about{};
    return new std::string(path != nullptr && stat(path, &about) == 0 && S_ISDIR(about.st_mode) ? path : "");
  }();
  return *folder;
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (std::size_t bytes = 0; !text.empty(); text.remove_prefix(std::max<std::size_t>(bytes, 1))) {
    bytes = character_bytes(text);
    const auto letter = static_cast<unsigned char>(text[0]);
    if (bytes != 0 && letter != '"' && letter != '\\' && letter >= ' ') {
      quoted += text.substr(0, bytes);
      continue;
    }
    std::array<char, 8> code{};
    std::snprintf(code.data(), code.size(), "\\u%04x", bytes == 0 ? 0xFFFD : letter);
    quoted += code.data();
  }
  return quoted + '"';
}

void write_to_trace(const TraceEntry& entry) {
  std::fprintf(trace_file(),
               R"({"name":%s,"cat":%s,"ph":"X","ts":%.3f,"dur":%.3f,"pid":%d,"tid":%ld,"args":{%s}},)"
               "\n",
               json_string(entry.name).c_str(), json_string(entry.category).c_str(),
               static_cast<double>(entry.start) / 1000, static_cast<double>(entry.end - entry.start) / 1000, getpid(),
               entry.lane, std::string(entry.arguments).c_str());
  std::fflush(trace_file());
}

void TraceSpan::write() const {
  write_to_trace({name_, "host", start_, host_time(), gettid(), R"("detail":)" + json_string(detail_)});
}

} // namespace spoke::core
