// Cutting a capability record down to another driver's.
#include "runtime/opencl/restriction.hpp"
#include "runtime/core/device_choice.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/opencl/quirks.hpp"

#include <doctest/doctest.h>

#include <set>

using namespace spoke::opencl;

namespace {

constexpr std::array all_restrictions{Restriction::nvidia, Restriction::amd, Restriction::intel_laptop,
                                      Restriction::cl12};
constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;

Capabilities rich_cpu() {
  Capabilities device;
  device.platform_name = "Intel(R) OpenCL";
  device.type = DeviceType::cpu;
  device.opencl_version = device.opencl_c_version = 300;
  device.spirv_version = 140;
  device.extensions = {"cl_khr_fp16",        "cl_khr_fp64",
                       "cl_khr_subgroups",   "cl_khr_subgroup_shuffle",
                       "cl_intel_subgroups", "cl_intel_required_subgroup_size",
                       "cl_khr_il_program",  "cl_ext_float_atomics"};
  device.pointer_memory = PointerMemory::usm;
  device.system_pointers = device.unified_memory = device.concurrent_atomics = device.claims_sub_groups = true;
  device.fp16 = device.fp64 = device.fp32_atomic_add = true;
  device.atomic_capabilities = device.fence_capabilities = 127;
  device.max_argument_bytes = 8192;
  device.constant_bytes = 128 << 10;
  device.max_constant_arguments = 480;
  device.global_bytes = device.max_allocation_bytes = 64 * gibibyte;
  return device;
}

using Names = std::vector<std::string>;

} // namespace

TEST_CASE("NVIDIA's driver has coarse-grained SVM, OpenCL C 1.2 and relaxed atomics") {
  const Capabilities device = restricted(rich_cpu(), parse_restriction("nvidia"));
  CHECK(device.pointer_memory == PointerMemory::coarse_svm);
  CHECK((device.spirv_version == 0 && device.opencl_c_version == 120 && !device.claims_sub_groups));
  CHECK((device.fp64 && !device.fp16 && !device.fp32_atomic_add));
  CHECK((device.atomic_capabilities & (ordering::acq_rel | ordering::seq_cst | ordering::all_devices)) == 0);
  CHECK(device.extensions == Names{"cl_khr_fp64"});
  CHECK((device.max_argument_bytes == 4352 && device.max_allocation_bytes == 16 * gibibyte));
  CHECK((device.constant_bytes == 64 << 10 && device.max_constant_arguments == 9));
}

TEST_CASE("AMD's driver has fine-grained SVM, and sub-groups with no shuffle or choice of size") {
  const Capabilities device = restricted(rich_cpu(), parse_restriction("amd"));
  CHECK(device.pointer_memory == PointerMemory::fine_svm);
  CHECK((device.spirv_version == 0 && device.opencl_c_version == 200 && device.claims_sub_groups));
  CHECK(device.extensions == Names{"cl_khr_fp16", "cl_khr_fp64", "cl_khr_subgroups"});
  CHECK((device.max_argument_bytes == 1024 && device.atomic_capabilities == 127));
}

TEST_CASE("an Intel laptop has SPIR-V and USM, but no double") {
  const Capabilities device = restricted(rich_cpu(), parse_restriction("intel-laptop"));
  CHECK((device.pointer_memory == PointerMemory::usm && device.spirv_version == 140));
  CHECK((device.fp16 && !device.fp64 && !device.has_extension("cl_khr_fp64")));
  CHECK(device.sub_group_size_range == std::array<std::size_t, 2>{8, 32});
  CHECK((device.max_argument_bytes == 2048 && device.max_allocation_bytes == 4 * gibibyte));
}

TEST_CASE("plain OpenCL 1.2 has only buffers") {
  const Capabilities device = restricted(rich_cpu(), parse_restriction("cl12"));
  CHECK(device.pointer_memory == PointerMemory::buffers);
  CHECK((device.opencl_version == 120 && device.spirv_version == 0 && device.max_argument_bytes == 1024));
}

TEST_CASE("a restricted CPU is not the host, keeps its quirks, and has cache entries of its own") {
  CHECK(restricted(rich_cpu(), parse_restriction("")).is_host());
  std::set<std::string> keys{spoke::core::cache_key_for(rich_cpu())};
  for (const Restriction restriction : all_restrictions) {
    const Capabilities device = restricted(rich_cpu(), restriction);
    CHECK((!device.is_host() && !device.system_pointers && !device.concurrent_atomics));
    CHECK(quirks::truncates_global_ids(device));
    CHECK(keys.insert(spoke::core::cache_key_for(device)).second);
  }
}

TEST_CASE("a restriction adds nothing") {
  for (const Restriction restriction : all_restrictions) {
    const Capabilities device = restricted({}, restriction);
    CHECK((device.pointer_memory == PointerMemory::buffers && device.extensions.empty()));
    CHECK((!device.fp16 && !device.fp64 && !device.claims_sub_groups && device.max_argument_bytes == 0));
  }
}

TEST_CASE("an unknown restriction is refused with the choices") {
  CHECK_THROWS_WITH(parse_restriction("NVIDIA"), doctest::Contains("SPOKE_RESTRICT is 'NVIDIA'. Set it to 'nvidia'"));
}
