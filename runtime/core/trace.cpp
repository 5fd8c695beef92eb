// Records what the runtime does in the file that SPOKE_TRACE names.
#include "runtime/core/trace.hpp"

#include <unistd.h>

#include <array>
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
  std::FILE* file = std::fopen(path, "we");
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

std::string escape(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    std::array<char, 8> code{letter};
    if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ')
      std::snprintf(code.data(), code.size(), "\\u%04x", letter);
    escaped += code.data();
  }
  return escaped;
}

} // namespace

std::uint64_t host_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool tracing() { return trace_file() != nullptr; }

void TraceSpan::write() const {
  std::fprintf(trace_file(),
               R"({"name":"%s","ph":"X","ts":%.3f,"dur":%.3f,"pid":%d,"tid":%d,"args":{"detail":"%s"}},)"
               "\n",
               name_, static_cast<double>(start_) / 1000, static_cast<double>(host_time() - start_) / 1000, getpid(),
               gettid(), escape(detail_).c_str());
  std::fflush(trace_file());
}

} // namespace spoke::core
