// Handles and their modes, errors, and the way into a CUDA stream.
#include "runtime/core/immortal.hpp"
#include "runtime/cuda/cublas/api.hpp"
#include "runtime/cuda/model/stream.hpp"
#include "runtime/sycl/queue_state.hpp"

namespace spoke::cublas {
namespace {

constexpr std::array version{13, 0, 0};

cuda::Handles<Handle>& handles() { return core::immortal<cuda::Handles<Handle>>(); }

void submit(cuda::Stream& stream, const std::function<void(sycl::queue&)>& work) {
  // The empty submissions keep the default stream's rules.
  stream.submit({});
  sycl::queue queue = detail::queue_over(stream.queue().shared_from_this());
  work(queue);
  stream.submit({});
}

Code code_for(const sycl::exception& error) {
  if (error.code() == sycl::errc::invalid) return invalid_value;
  if (error.code() == sycl::errc::memory_allocation) return allocation_failed;
  return error.code() == sycl::errc::kernel_not_supported ? not_supported : execution_failed;
}

Code code_for(cuda::Status status) {
  if (status == cuda::out_of_memory) return allocation_failed;
  if (status == cuda::no_device) return not_initialised;
  return status == cuda::invalid_value || status == cuda::invalid_handle ? invalid_value : execution_failed;
}

std::pair<const char*, const char*> describe(int code) {
  switch (code) {
  case ok: return {"CUBLAS_STATUS_SUCCESS", "no error"};
  case not_initialised: return {"CUBLAS_STATUS_NOT_INITIALIZED", "there is no such handle, or no device"};
  case allocation_failed: return {"CUBLAS_STATUS_ALLOC_FAILED", "out of memory"};
  case invalid_value: return {"CUBLAS_STATUS_INVALID_VALUE", "an argument is wrong"};
  case 8: return {"CUBLAS_STATUS_ARCH_MISMATCH", "the device lacks a feature"};
  case mapping_error: return {"CUBLAS_STATUS_MAPPING_ERROR", "device memory could not be reached"};
  case execution_failed: return {"CUBLAS_STATUS_EXECUTION_FAILED", "a kernel failed"};
  case internal_error: return {"CUBLAS_STATUS_INTERNAL_ERROR", "a fault in the library"};
  case not_supported: return {"CUBLAS_STATUS_NOT_SUPPORTED", "not supported"};
  default: return {"CUBLAS_STATUS_UNKNOWN", "unknown status"};
  }
}

void create(void** handle) {
  named(handle, "handle");
  cuda::current_gpu();
  *handle = handles().add(std::make_shared<Handle>());
}

void destroy(void* handle) {
  handle_at(handle);
  handles().remove(handle);
}

void set_mode(void* handle, std::atomic<int> Handle::* member, int mode, bool is_valid) {
  const std::shared_ptr<Handle> state = handle_at(handle);
  require(is_valid, "mode is not one of its enumerators");
  (*state).*member = mode;
}

} // namespace

std::shared_ptr<Handle> handle_at(void* handle) {
  if (std::shared_ptr<Handle> found = handles().find(handle)) return found;
  throw Refusal{not_initialised, "handle is not one from cublasCreate"};
}

int call(const char* name, const std::function<void()>& work) {
  Refusal refusal{ok, ""};
  // As a call of the runtime API, so that a thread gets the first device if it has chosen none.
  cuda::Call{cuda::Api::runtime, name, "", false, {}}.run([&] {
    try {
      work();
    } catch (const Refusal& refused) {
      refusal = refused;
    } catch (const sycl::exception& error) {
      refusal = {code_for(error), error.what()};
    } catch (...) {
      const cuda::Failure failure = cuda::current_failure();
      refusal = {code_for(failure.status),
                 failure.reason.empty() ? cuda::text_of(failure.status)->description : failure.reason};
    }
  });
  if (refusal.code != ok) cuda::say_once(name + (": " + refusal.reason));
  return refusal.code;
}

void enqueue(const Handle& handle, std::function<void(sycl::queue&)> work) {
  cuda::stream_for(handle.stream)->run({cuda::Operation::kernel, [work = std::move(work)](cuda::Stream& on) {
                                          submit(on, work);
                                        }});
}

void run_now(const Handle& handle, const std::function<void(sycl::queue&)>& work) {
  const std::shared_ptr<cuda::Stream> stream = cuda::stream_for(handle.stream);
  stream->refuse_in_capture();
  submit(*stream, work);
  stream->gpu.check();
}

SPOKE_CUBLAS(cublasCreate_v2, (void** handle), create(handle))
SPOKE_CUBLAS(cublasDestroy_v2, (void* handle), destroy(handle))
SPOKE_CUBLAS(cublasGetVersion_v2, (void*, int* number),
             named(number, "version") = 10000 * version[0] + 100 * version[1] + version[2])
SPOKE_CUBLAS(cublasGetProperty, (unsigned type, int* value),
             require(type < version.size(), "type is no part of a version");
             named(value, "value") = version[type])
SPOKE_CUBLAS(cublasSetStream_v2, (void* handle, void* stream), handle_at(handle)->stream = stream)
SPOKE_CUBLAS(cublasGetStream_v2, (void* handle, void** stream), named(stream, "streamId") = handle_at(handle)->stream)
SPOKE_CUBLAS(cublasSetPointerMode_v2, (void* handle, int mode),
             set_mode(handle, &Handle::takes_device_pointers, mode, mode == 0 || mode == 1))
SPOKE_CUBLAS(cublasGetPointerMode_v2, (void* handle, int* mode),
             named(mode, "mode") = handle_at(handle)->takes_device_pointers)
SPOKE_CUBLAS(cublasSetMathMode, (void* handle, int mode),
             set_mode(handle, &Handle::math_mode, mode, mode >= 0 && mode < 32 && mode % 8 <= 4))
SPOKE_CUBLAS(cublasGetMathMode, (void* handle, int* mode), named(mode, "mode") = handle_at(handle)->math_mode)
SPOKE_CUBLAS(cublasSetAtomicsMode, (void* handle, int mode),
             set_mode(handle, &Handle::atomics_mode, mode, mode == 0 || mode == 1))
SPOKE_CUBLAS(cublasGetAtomicsMode, (void* handle, int* mode), named(mode, "mode") = handle_at(handle)->atomics_mode)
// Each stream has a pool of its own instead.
SPOKE_CUBLAS(cublasSetWorkspace_v2, (void* handle, void*, std::size_t), handle_at(handle))

SPOKE_EXPORT const char* cublasGetStatusName(int code) { return describe(code).first; }
SPOKE_EXPORT const char* cublasGetStatusString(int code) { return describe(code).second; }

#define REFUSED(name)                                                                                                  \
  SPOKE_EXPORT int name() {                                                                                            \
    return call(#name, [] { throw Refusal{not_supported, "this routine is not supported"}; });                         \
  }
#include "cublas_unsupported.inc"

} // namespace spoke::cublas
