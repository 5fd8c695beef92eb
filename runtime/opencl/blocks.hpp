// The live SVM and buffer allocations, by address. Devices of one context can use each other's. Thread safe.
#pragma once

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/handles.hpp"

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

/// Gives the buffer a block of addresses with no memory behind them, and one more for a pointer past the end. Null if
/// there are none to be had.
std::byte* add_stand_in(cl_context context, Handle<_cl_mem> buffer, std::size_t bytes);

void add_block(const Block& block);
Block remove_block(void* start);
/// The context's block that `pointer` points into.
std::optional<Block> find_block(cl_context context, const void* pointer);
/// The start of the block that stands for the buffer; null if none does. It looks at them all.
std::byte* start_of_block_for(cl_mem buffer);
/// Of SVM only.
std::vector<void*> block_starts(cl_context context);

} // namespace spoke::opencl
