// CUDA's error codes. The driver API and the runtime API give the same numbers to the same errors.
#pragma once

#include <string>

namespace spoke::cuda {

enum Status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialised = 3,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_direction = 21,
  missing_configuration = 52,
  invalid_function = 98,
  no_device = 100,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  no_code_for_device = 209,
  unsupported_limit = 215,
  no_peer_access = 217,
  invalid_ptx = 218,
  file_not_found = 301,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  not_ready = 600,
  out_of_resources = 701,
  failed_assertion = 710,
  already_registered = 712,
  not_registered = 713,
  launch_failed = 719,
  not_supported = 801,
  capture_unsupported = 900,
  capture_invalidated = 901,
  capture_merge = 902,
  capture_unmatched = 903,
  capture_unjoined = 904,
  capture_isolation = 905,
  capture_implicit = 906,
  captured_event = 907,
  graph_update_failed = 910,
  unknown = 999,
};

struct StatusText {
  Status status;
  /// The driver API has no name for some.
  const char *runtime_name, *driver_name, *description;
};

/// Null if Spoke never gives that code.
const StatusText* text_of(int status);

/// What a call throws to return an error. The reason, if there is one, is printed once.
struct Failure {
  Status status;
  std::string reason{};
};

/// For the exception that is being handled.
Failure current_failure();

/// Prints "Spoke: message" to standard error, unless it was printed before.
void say_once(const std::string& message);

inline void require(bool condition, Status status = invalid_value) {
  if (!condition) throw Failure{status};
}

/// Where a call is to leave a result.
template <class T> T& out(T* destination) {
  require(destination != nullptr);
  return *destination;
}

} // namespace spoke::cuda
