// Records what the runtime does in the file that SPOKE_TRACE names, as JSON that Perfetto and Chrome display.
// If it names a folder, each process writes PID.json there.
#pragma once

#include <cstdint>
#include <string>

namespace spoke::core {

/// Nanoseconds on the steady clock.
std::uint64_t host_time();

bool tracing();
/// Empty unless SPOKE_TRACE names one.
const std::string& trace_folder();

/// In quotes. Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

struct TraceEntry {
  std::string_view name, category;
  std::uint64_t start, end;
  /// A thread's id, or a number that stands for a queue.
  long lane;
  /// The members of a JSON object.
  std::string_view arguments;
};
/// Only when tracing.
void write_to_trace(const TraceEntry& entry);

/// One entry, for the time that the host spends until the span is destroyed.
class TraceSpan {
public:
  explicit TraceSpan(const char* name) : name_(name), start_(tracing() ? host_time() : 0) {}
  /// `describe` gives the entry's detail, and is only called when tracing.
  template <class Describe> TraceSpan(const char* name, Describe describe) : TraceSpan(name) {
    if (start_ != 0) detail_ = describe();
  }
  TraceSpan(const TraceSpan&) = delete;
  TraceSpan& operator=(const TraceSpan&) = delete;
  ~TraceSpan() {
    if (start_ != 0) write();
  }

private:
  void write() const;

  const char* name_;
  std::uint64_t start_;
  std::string detail_;
};

} // namespace spoke::core
