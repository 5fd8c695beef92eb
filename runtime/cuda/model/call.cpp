// Runs and traces calls.
#include "runtime/cuda/model/call.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace spoke::cuda {
namespace {

thread_local const Call* innermost = nullptr;

bool is_tracing() {
  static const bool answer = [] {
    const char* value = std::getenv("SPOKE_CUDA_TRACE");
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
  }();
  return answer;
}

std::string describe(Traced argument) {
  constexpr std::size_t longest_text = 200;
  if (argument.kind == Traced::record) return "{...}";
  if (argument.kind == Traced::extents) {
    const auto& [x, y, z] = *reinterpret_cast<const Dim3*>(argument.bits);
    return '{' + std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z) + '}';
  }
  if (argument.kind == Traced::text && argument.bits != 0) {
    std::string text;
    for (const char* at = reinterpret_cast<const char*>(argument.bits); *at != '\0' && text.size() < longest_text; ++at)
      text += *at >= 0 && *at < ' ' ? ' ' : *at;
    return '"' + text + '"';
  }
  if (argument.kind == Traced::number) return std::to_string(static_cast<std::int64_t>(argument.bits));
  char digits[24];
  std::snprintf(digits, sizeof digits, "0x%" PRIx64, argument.bits);
  return digits;
}

void trace(const Call& call, Status status) {
  std::string line = std::string(call.name) + '(';
  std::string_view names = call.parameters;
  for (const Traced& argument : call.arguments) {
    const std::size_t end = std::min(names.find(',', 1), names.size());
    line.append(names.substr(0, end)).append("=").append(describe(argument));
    names.remove_prefix(end);
  }
  const StatusText& text = *text_of(status);
  std::fprintf(stderr, "%s) = %s\n", line.c_str(),
               call.api == Api::driver && text.driver_name != nullptr ? text.driver_name : text.runtime_name);
}

} // namespace

Status Call::run(void (*work)(const void*), const void* state) const {
  const Call* outer = std::exchange(innermost, this);
  Status status = success;
  try {
    work(state);
  } catch (...) {
    const Failure failure = current_failure();
    status = api == Api::driver && text_of(failure.status)->driver_name == nullptr ? invalid_value : failure.status;
    if (!failure.reason.empty()) say_once(failure.reason);
    if (api == Api::runtime && status != not_ready) last_error() = status;
  }
  innermost = outer;
  if (is_tracing()) trace(*this, status);
  return status;
}

const Call& current_call() { return *innermost; }

Status& last_error() {
  thread_local Status status = success;
  return status;
}

Status refuse_call(Api api, const char* name) {
  return Call{api, name, "", false, {}}.run(
      [&] { throw Failure{not_supported, std::string(name) + " is not supported"}; });
}

} // namespace spoke::cuda
