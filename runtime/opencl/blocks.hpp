// The live SVM and buffer allocations, by address. Devices of one context can use each other's. Thread safe.
#pragma once

#include "runtime/opencl/api.hpp"

#include <optional>

namespace spoke::opencl {

struct Block {
  std::byte* start = nullptr;
  std::size_t bytes = 0;
  cl_context context = nullptr;
  /// These two are only for plain buffers and borrowed memory.
  cl_mem buffer = nullptr;
  bool has_host_copy = false;

  std::size_t offset_of(const void* pointer) const { return static_cast<const std::byte*>(pointer) - start; }
};

void add_block(const Block& block);
Block remove_block(void* start);
/// The context's block that `pointer` points into.
std::optional<Block> find_block(cl_context context, const void* pointer);
/// Of SVM only.
std::vector<void*> block_starts(cl_context context);

} // namespace spoke::opencl
