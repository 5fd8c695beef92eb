/* Spoke's C API, in libspoke. See docs/c.md.

   Every call that can fail returns a status, and leaves a message for spoke_last_error(). Results are written only on
   success. All calls are thread safe. Later releases add functions and enumerators, and change none. */
#ifndef SPOKE_SPOKE_H
#define SPOKE_SPOKE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Plain integers, so that a value outside an enumeration is an error and not undefined. */
typedef int32_t spoke_status, spoke_device, spoke_property, spoke_memory, spoke_format, spoke_type, spoke_operation;

enum {
  SPOKE_SUCCESS = 0,
  SPOKE_INVALID_ARGUMENT = 1,
  SPOKE_OUT_OF_MEMORY = 2,
  /* The message holds the compiler's log. */
  SPOKE_BUILD_FAILED = 3,
  /* The device lacks something, such as double. */
  SPOKE_NOT_SUPPORTED = 4,
  SPOKE_NO_DEVICE = 5,
  /* A driver or a kernel failed. */
  SPOKE_FAILED = 6
};

const char* spoke_version(void);
/* Of this thread's last failure. It lasts until its next. */
const char* spoke_last_error(void);

/* Devices are numbered from 0, as `spoke devices` lists them. */
enum { SPOKE_DEFAULT_DEVICE = -1 };
enum {
  SPOKE_IS_GPU = 0,
  SPOKE_HAS_DOUBLE = 1,
  SPOKE_COMPUTE_UNITS = 2,
  SPOKE_MEMORY_BYTES = 3,
  SPOKE_LOCAL_MEMORY_BYTES = 4,
  SPOKE_MAX_GROUP_SIZE = 5
};

spoke_status spoke_device_count(int32_t* count);
/* The name lasts as long as the process. */
spoke_status spoke_device_name(spoke_device device, const char** name);
spoke_status spoke_device_property(spoke_device device, spoke_property property, uint64_t* value);

/* A queue runs its commands in order. Functions that take one return before the command has run, unless they say that
   they wait. Each destroy function ignores null, and lets submitted work finish. */
typedef struct spoke_queue spoke_queue;
enum { SPOKE_QUEUE_TIMED = 1 };

spoke_status spoke_queue_create(spoke_device device, uint32_t flags, spoke_queue** queue);
void spoke_queue_destroy(spoke_queue* queue);
spoke_status spoke_queue_device(spoke_queue* queue, spoke_device* device);
/* Also returns the first error of the commands since the last wait. */
spoke_status spoke_queue_wait(spoke_queue* queue);

/* An event is complete once all that its queue held when it was recorded has run. */
typedef struct spoke_event spoke_event;

spoke_status spoke_event_record(spoke_queue* queue, spoke_event** event);
void spoke_event_destroy(spoke_event* event);
spoke_status spoke_event_wait(spoke_event* event);
spoke_status spoke_event_is_complete(spoke_event* event, int32_t* is_complete);
/* Waits for both, which must come from queues with SPOKE_QUEUE_TIMED. */
spoke_status spoke_event_seconds(spoke_event* from, spoke_event* to, double* seconds);
/* Holds the queue's later commands back until the event is complete. */
spoke_status spoke_queue_wait_for(spoke_queue* queue, spoke_event* event);

/* The host may use the last two itself, between a wait and the next command that uses them. */
enum { SPOKE_DEVICE_MEMORY = 0, SPOKE_SHARED_MEMORY = 1, SPOKE_HOST_MEMORY = 2 };

/* For any queue of the same device. No bytes give null. */
spoke_status spoke_allocate(spoke_queue* queue, spoke_memory kind, size_t bytes, void** pointer);
/* The memory goes once the commands that are already in any queue have run. */
spoke_status spoke_free(spoke_queue* queue, void* pointer);
/* Either side may be any host memory, which must stay until the copy has run. */
spoke_status spoke_copy(spoke_queue* queue, void* to, const void* from, size_t bytes);
/* Repeats a pattern of `pattern_bytes` bytes `count` times. */
spoke_status spoke_fill(spoke_queue* queue, void* to, const void* pattern, size_t pattern_bytes, size_t count);

/* A module serves all queues of its device. A kernel keeps its module. */
typedef struct spoke_module spoke_module;
typedef struct spoke_kernel spoke_kernel;
enum { SPOKE_PTX = 0, SPOKE_SPIRV = 1, SPOKE_OPENCL_C = 2 };

/* `options` are for OpenCL C's compiler, and may be null. */
spoke_status spoke_module_create(spoke_queue* queue, spoke_format format, const void* code, size_t bytes,
                                 const char* options, spoke_module** module);
/* By the end of its name: .ptx, .spv or .cl. */
spoke_status spoke_module_load(spoke_queue* queue, const char* path, spoke_module** module);
void spoke_module_destroy(spoke_module* module);
spoke_status spoke_kernel_create(spoke_module* module, const char* name, spoke_kernel** kernel);
void spoke_kernel_destroy(spoke_kernel* kernel);

enum {
  /* `value` points to `bytes` bytes, which are copied at the launch. */
  SPOKE_ARGUMENT_INTEGER = 0,
  SPOKE_ARGUMENT_REAL = 1,
  SPOKE_ARGUMENT_BYTES = 2,
  /* `value` is the pointer itself. */
  SPOKE_ARGUMENT_POINTER = 3,
  /* `bytes` bytes of local memory. After a PTX kernel's own arguments, its dynamic shared memory. */
  SPOKE_ARGUMENT_LOCAL = 4,
  /* A pointer to numbers of `bytes` bytes each, which is checked against the kernel's type where that is known. */
  SPOKE_ARGUMENT_POINTER_TO_INTEGERS = 5,
  SPOKE_ARGUMENT_POINTER_TO_REALS = 6
};
typedef struct spoke_argument {
  int32_t kind;
  const void* value;
  size_t bytes;
} spoke_argument;

/* In work-items, with x first. A `group` of zeros lets Spoke choose, which PTX does not allow. */
typedef struct spoke_range {
  uint32_t dimensions;
  size_t global[3];
  size_t group[3];
} spoke_range;

/* The arguments' number, kinds and sizes are checked against the kernel's. */
spoke_status spoke_launch(spoke_queue* queue, spoke_kernel* kernel, const spoke_range* range,
                          const spoke_argument* arguments, size_t count);

enum {
  SPOKE_F32 = 0,
  SPOKE_F64 = 1,
  SPOKE_F16 = 2,
  SPOKE_BF16 = 3,
  SPOKE_I8 = 4,
  SPOKE_I32 = 5,
  SPOKE_U32 = 6,
  SPOKE_I64 = 7,
  SPOKE_U64 = 8
};

/* Element (r, c) is data[r * leading + c], or data[c * leading + r] if it is column-major. */
typedef struct spoke_matrix {
  void* data;
  size_t rows, columns, leading;
  spoke_type type;
  int32_t is_column_major;
} spoke_matrix;

/* C = alpha A B + beta C. All three are F32 or F64; or A and B are F16 or BF16 and C is F32; or I8 and I32. */
spoke_status spoke_gemm(spoke_queue* queue, double alpha, const spoke_matrix* a, const spoke_matrix* b, double beta,
                        const spoke_matrix* c);

enum { SPOKE_SUM = 0, SPOKE_MINIMUM = 1, SPOKE_MAXIMUM = 2 };
/* Of numbers of 32 or 64 bits. It waits, and writes one of that type to the host's `result`. No elements give the
   operation's identity. */
spoke_status spoke_reduce(spoke_queue* queue, spoke_operation operation, spoke_type type, const void* data,
                          size_t count, void* result);

/* F32 or F64, from place `offset` of the seed's sequence. */
spoke_status spoke_random_uniform(spoke_queue* queue, spoke_type type, void* data, size_t count, uint64_t seed,
                                  uint64_t offset, double lower, double upper);
spoke_status spoke_random_normal(spoke_queue* queue, spoke_type type, void* data, size_t count, uint64_t seed,
                                 uint64_t offset, double mean, double deviation);

#pragma GCC visibility pop
#ifdef __cplusplus
}

namespace sycl {
class queue;
}
namespace spoke {
/* For a C++ function that C or Rust calls to launch lambdas. It throws sycl::exception for null. */
__attribute__((visibility("default"))) sycl::queue& queue_of(spoke_queue* queue);
} // namespace spoke
#endif

#endif
