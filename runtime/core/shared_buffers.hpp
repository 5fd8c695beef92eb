// Lets pointer memory and a program's own OpenCL buffers stand for each other, with no copy. Thread safe.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/opencl/handles.hpp"

namespace spoke::core {

struct BufferPart {
  opencl::Handle<_cl_mem> buffer;
  std::size_t offset;
};

/// A buffer over the allocation that the bytes lie in, which must outlive it. Throws ErrorKind::invalid if there is
/// none.
BufferPart buffer_for(const Device& device, void* pointer, std::size_t bytes);

/// An address by which commands reach the buffer. The buffer is kept until the last copy has gone, and the work so far
/// is done.
std::shared_ptr<void> pointer_for(const Device& device, _cl_mem* buffer);

} // namespace spoke::core
