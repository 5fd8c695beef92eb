// Launches, and what can be asked about a function.
#pragma once

#include "runtime/cuda/model/call.hpp"
#include "runtime/cuda/model/module.hpp"

namespace spoke::cuda {

struct Configuration {
  Dim3 grid, block;
  std::size_t dynamic_shared_bytes;
  void* stream;
};

struct LaunchAttribute {
  int id;
  alignas(8) std::array<unsigned, 16> value;
};

/// The same in both APIs, apart from the width of the third member.
template <class Size> struct LongConfiguration {
  Dim3 grid, block;
  Size dynamic_shared_bytes;
  void* stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

/// Fails for one that would change what a kernel means.
void check_attributes(std::span<const LaunchAttribute> attributes);

/// `arguments` point to each one, or `extra` is the driver API's list that has them in one buffer.
void launch(Function& function, const Configuration& configuration, void** arguments, void** extra = nullptr);

template <class Size>
void launch(Function& function, const LongConfiguration<Size>* given, void** arguments, void** extra = nullptr) {
  check_attributes({out(given).attributes, given->attribute_count});
  launch(function, {given->grid, given->block, given->dynamic_shared_bytes, given->stream}, arguments, extra);
}

/// Numbered as CUfunction_attribute.
enum FunctionAttribute : int {
  max_threads,
  static_shared_bytes,
  constant_bytes,
  local_bytes,
  registers,
  ptx_version,
  binary_version,
  caches_globals,
  max_dynamic_shared_bytes,
  preferred_carveout,
  last_function_attribute = 15,
};
int attribute_of(Function& function, int attribute);
void set_attribute(Function& function, int attribute, int value);

/// How many blocks a compute unit holds, by the limits that the device's attributes give.
int occupancy(Function& function, int block_size, std::size_t dynamic_shared_bytes);
/// The most dynamic shared memory with which it holds so many.
std::size_t shared_bytes_for(Function& function, int blocks, int block_size);

} // namespace spoke::cuda
