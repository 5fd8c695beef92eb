// The source that each fast path gives, and the portable source in its place. tests/strict runs both.
#include "spirv/adapt.hpp"
#include "spirv/opencl_c.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>

using namespace spoke::spirv;
using doctest::Contains;
using enum FastPath;

namespace {

/// The options and the kernel, without the functions before it.
doctest::String source_of(std::string_view body, FastPaths paths, Target target = {}) {
  target.fast_paths = std::move(paths);
  target.fp64 = target.int64_base_atomics = true;
  target.opencl_c_version = 200;
  Module module = spoke::test::kernel(body);
  adapt(module, target);
  const OpenClSource source = write_opencl_c(module, target);
  return (source.options + source.text.substr(source.text.find("__kernel"))).c_str();
}

const char* const shuffle = "%r = OpGroupNonUniformShuffle %u64 %u32_3 %x %u32_1; put u64 %r 0";
const char* const float_add = "%p = OpBitcast %global_f32 %out; %a = OpAtomicFAddEXT %f32 %p %u32_1 %u32_0 %f32_1";
const char* const device_fence = "OpMemoryBarrier %u32_1 %u32_0x308; put u64 %x 0";
const char* const group_fence = "OpMemoryBarrier %u32_2 %u32_0x308; put u64 %x 0";
const char* const acquire = "%p = OpBitcast %global_u32 %out; %r = OpAtomicLoad %u32 %p %u32_1 %u32_0x302";

} // namespace

TEST_CASE("a module asks only for the fast paths that it could take") {
  const auto useful = [](std::string_view body) { return useful_fast_paths(spoke::test::kernel(body)); };
  CHECK(useful("%r = OpAtomicIAdd %u64 %out %u32_1 %u32_0 %x").empty());
  CHECK(useful(group_fence).empty());
  CHECK(useful(device_fence) == FastPaths{explicit_atomics, ptx_fences});
  CHECK(useful(acquire) == FastPaths{explicit_atomics, ptx_fences});
  CHECK(useful(float_add) == FastPaths{ptx_float_add});
  CHECK(useful(shuffle) == FastPaths{amd_shuffles});
}

TEST_CASE("a shuffle takes the vendor's instruction") {
  CHECK(source_of(shuffle, {ptx_warps}) == Contains("ptx_shuffle("));
  CHECK(source_of(shuffle, {ptx_warps}) != Contains("sub_group"));
  CHECK(source_of(shuffle, {amd_shuffles}, {.khr_sub_groups = true}) == Contains("amd_shuffle("));
  CHECK(source_of(shuffle, {}, {.khr_sub_groups = true}) == Contains("sub_group_broadcast("));
}

TEST_CASE("warps have 32 lanes or one") {
  CHECK(source_of(shuffle, {ptx_warps}, {.sub_group_size = 32}) == Contains("ptx_shuffle("));
  CHECK(source_of(shuffle, {ptx_warps}, {.sub_group_size = 1}) != Contains("ptx_shuffle("));
  CHECK_THROWS_WITH(source_of(shuffle, {ptx_warps}, {.sub_group_size = 16}), Contains("only sub-groups of 32"));
}

TEST_CASE("a float addition is one instruction or a loop") {
  CHECK(source_of(float_add, {ptx_float_add}) == Contains("ptx_add_float("));
  CHECK(source_of(float_add, {ptx_double_add}) == Contains("atomic_cmpxchg("));
}

TEST_CASE("a fence reaches the whole device by the best means at hand") {
  CHECK(source_of(device_fence, {ptx_fences}) == Contains("ptx_device_fence()"));
  CHECK(source_of(device_fence, {explicit_atomics}) == Contains("memory_order_acq_rel, memory_scope_device)"));
  CHECK(source_of(device_fence, {explicit_atomics}) == Contains("-cl-std=CL2.0"));
  CHECK(source_of(device_fence, {explicit_atomics}) != Contains("volatile"));
  CHECK(source_of(device_fence, {}) == Contains("mem_fence("));
  CHECK(source_of(device_fence, {}) == Contains("(volatile __global"));
  CHECK(source_of(group_fence, {ptx_fences}) == Contains("mem_fence("));
  CHECK(source_of(group_fence, {}) != Contains("volatile"));
}

TEST_CASE("a barrier with the device's scope has such fences around it") {
  CHECK(source_of("OpControlBarrier %u32_2 %u32_1 %u32_0x210", {ptx_fences}) ==
        Contains("ptx_device_fence();\n  barrier(CLK_GLOBAL_MEM_FENCE);\n  ptx_device_fence();"));
  CHECK(source_of("OpControlBarrier %u32_2 %u32_2 %u32_0x210", {ptx_fences}) != Contains("ptx_"));
}

TEST_CASE("an atomic keeps its order, and a relaxed one stays in OpenCL C 1.2") {
  CHECK(source_of(acquire, {explicit_atomics}) == Contains("atomic_load_explicit("));
  CHECK(source_of(acquire, {explicit_atomics}) == Contains("memory_order_acquire, memory_scope_device)"));
  CHECK(source_of(acquire, {ptx_fences}) == Contains("ptx_device_fence()"));
  CHECK(source_of(acquire, {ptx_fences}) != Contains("atomic_"));
  CHECK(source_of("%r = OpAtomicIAdd %u64 %out %u32_1 %u32_0 %x", {explicit_atomics}) == Contains("-cl-std=CL1.2"));
}
