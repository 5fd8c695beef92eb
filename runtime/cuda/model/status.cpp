// The names of errors, and which of them each of the core's becomes.
#include "runtime/cuda/model/status.hpp"

#include "runtime/core/error.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/cuda/fat_binary.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>

namespace spoke::cuda {
namespace {

#define ERROR(status, runtime, driver, description) {status, "cudaError" #runtime, "CUDA_ERROR_" #driver, description}

constexpr StatusText texts[] = {
    {success, "cudaSuccess", "CUDA_SUCCESS", "no error"},
    ERROR(invalid_value, InvalidValue, INVALID_VALUE, "invalid argument"),
    ERROR(out_of_memory, MemoryAllocation, OUT_OF_MEMORY, "out of memory"),
    ERROR(not_initialised, InitializationError, NOT_INITIALIZED, "initialization error"),
    {invalid_configuration, "cudaErrorInvalidConfiguration", nullptr, "invalid configuration argument"},
    {invalid_pitch, "cudaErrorInvalidPitchValue", nullptr, "invalid pitch argument"},
    {invalid_symbol, "cudaErrorInvalidSymbol", nullptr, "invalid device symbol"},
    {invalid_direction, "cudaErrorInvalidMemcpyDirection", nullptr, "invalid direction of a copy"},
    {missing_configuration, "cudaErrorMissingConfiguration", nullptr, "the launch has no configuration"},
    {invalid_function, "cudaErrorInvalidDeviceFunction", nullptr, "invalid device function"},
    ERROR(no_device, NoDevice, NO_DEVICE, "no device was found"),
    ERROR(invalid_device, InvalidDevice, INVALID_DEVICE, "invalid device ordinal"),
    ERROR(invalid_image, InvalidKernelImage, INVALID_IMAGE, "the module's image is invalid"),
    ERROR(invalid_context, DeviceUninitialized, INVALID_CONTEXT, "invalid device context"),
    ERROR(no_code_for_device, NoKernelImageForDevice, NO_BINARY_FOR_GPU,
          "the module has no code that the device can run"),
    ERROR(unsupported_limit, UnsupportedLimit, UNSUPPORTED_LIMIT, "the device has no such limit"),
    ERROR(no_peer_access, PeerAccessUnsupported, PEER_ACCESS_UNSUPPORTED, "peer access is not supported"),
    ERROR(invalid_ptx, InvalidPtx, INVALID_PTX, "the PTX could not be compiled"),
    ERROR(file_not_found, FileNotFound, FILE_NOT_FOUND, "file not found"),
    ERROR(invalid_handle, InvalidResourceHandle, INVALID_HANDLE, "invalid resource handle"),
    ERROR(illegal_state, IllegalState, ILLEGAL_STATE, "the operation is not possible in this state"),
    ERROR(not_found, SymbolNotFound, NOT_FOUND, "named symbol not found"),
    ERROR(not_ready, NotReady, NOT_READY, "device not ready"),
    ERROR(out_of_resources, LaunchOutOfResources, LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    ERROR(failed_assertion, Assert, ASSERT, "device-side assert triggered"),
    ERROR(already_registered, HostMemoryAlreadyRegistered, HOST_MEMORY_ALREADY_REGISTERED,
          "the memory is registered already"),
    ERROR(not_registered, HostMemoryNotRegistered, HOST_MEMORY_NOT_REGISTERED, "the memory is not registered"),
    ERROR(launch_failed, LaunchFailure, LAUNCH_FAILED, "unspecified launch failure"),
    ERROR(not_supported, NotSupported, NOT_SUPPORTED, "operation not supported"),
    ERROR(capture_unsupported, StreamCaptureUnsupported, STREAM_CAPTURE_UNSUPPORTED,
          "the operation cannot be captured"),
    ERROR(capture_invalidated, StreamCaptureInvalidated, STREAM_CAPTURE_INVALIDATED,
          "an earlier error spoilt the capture"),
    ERROR(capture_merge, StreamCaptureMerge, STREAM_CAPTURE_MERGE, "the operation would merge two captures"),
    ERROR(capture_unmatched, StreamCaptureUnmatched, STREAM_CAPTURE_UNMATCHED, "the capture began in another stream"),
    ERROR(capture_unjoined, StreamCaptureUnjoined, STREAM_CAPTURE_UNJOINED,
          "a stream has not rejoined the capture's first"),
    ERROR(capture_isolation, StreamCaptureIsolation, STREAM_CAPTURE_ISOLATION,
          "a capture would depend on work outside it"),
    ERROR(capture_implicit, StreamCaptureImplicit, STREAM_CAPTURE_IMPLICIT,
          "the default stream would depend on a capture"),
    ERROR(captured_event, CapturedEvent, CAPTURED_EVENT, "the event was recorded in a capture"),
    ERROR(graph_update_failed, GraphExecUpdateFailure, GRAPH_EXEC_UPDATE_FAILURE, "the graph could not be updated"),
    ERROR(unknown, Unknown, UNKNOWN, "unknown error"),
};

Status status_for(const core::Error& error) {
  using enum core::ErrorKind;
  switch (error.kind()) {
  case build: return invalid_ptx;
  case kernel:
    return std::string_view(error.what()).find(ptx::failed_assertion) != std::string_view::npos ? failed_assertion
                                                                                                : launch_failed;
  case nd_range:
  case kernel_argument:
  case invalid: return invalid_value;
  case memory_allocation: return out_of_memory;
  case feature_not_supported:
  case kernel_not_supported: return not_supported;
  default: return unknown;
  }
}

struct Said {
  std::mutex mutex;
  std::set<std::string> messages;
};

} // namespace

const StatusText* text_of(int status) {
  const auto* found = std::ranges::find(texts, status, &StatusText::status);
  return found == std::end(texts) ? nullptr : found;
}

Failure current_failure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const core::Error& error) {
    return {status_for(error), error.what()};
  } catch (const DamagedBinary& error) {
    return {invalid_image, error.what()};
  } catch (const std::bad_alloc&) {
    return {out_of_memory};
  } catch (const std::exception& error) {
    return {unknown, error.what()};
  }
}

void say_once(const std::string& message) {
  auto& said = core::immortal<Said>();
  const std::lock_guard lock(said.mutex);
  if (said.messages.insert(message).second) std::fprintf(stderr, "Spoke: %s\n", message.c_str());
}

} // namespace spoke::cuda
