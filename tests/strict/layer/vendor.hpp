// What each vendor's driver offers. It shares nothing with SPOKE_RESTRICT, so that each checks the other.
#pragma once

#include "tests/strict/layer/layer.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace strict {

struct Vendor {
  std::string name;
  /// Versions are 100 * major + 10 * minor.
  unsigned version = 120;
  std::vector<unsigned> c_versions{100, 110, 120};
  /// Extensions, and optional features of OpenCL C 3.0.
  std::vector<std::string> extensions{}, features{};
  /// Clang's target for checking source.
  std::string target = "x86_64-unknown-linux-gnu";
  cl_device_svm_capabilities svm = 0;
  cl_device_atomic_capabilities atomics = ~0ULL, fences = ~0ULL;
  std::vector<std::size_t> sub_group_sizes{};
  bool non_uniform_groups = false, out_of_order_queues = false;
  std::size_t argument_bytes = 1024, group_size = 256;
  std::array<std::size_t, 3> group_extents{256, 256, 256};
  cl_ulong local_bytes = 32 << 10, constant_bytes = ~0ULL;
  cl_uint constant_count = 8;
  /// One allocation is held to both.
  cl_ulong allocation_percent = 25, allocation_bytes = ~0ULL;

  bool has(const std::string& word) const {
    return std::ranges::count(extensions, word) + std::ranges::count(features, word) != 0;
  }
  bool has_c_version(unsigned number) const { return std::ranges::count(c_versions, number) != 0; }
  bool has_sub_group_size(std::size_t size) const { return std::ranges::count(sub_group_sizes, size) != 0; }
};

/// The one that SPOKE_STRICT names.
const Vendor& vendor();

/// Refuses more than the context's devices allow in one allocation.
void check_allocation_size(cl_context context, std::size_t bytes);

} // namespace strict
