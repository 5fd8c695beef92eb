// A vendor's device with no driver behind it.
#include "runtime/core/vendor_model.hpp"

#include "runtime/core/device_choice.hpp"
#include "runtime/core/fast_paths.hpp"
#include "runtime/opencl/restriction.hpp"

namespace spoke::core {
namespace {

using opencl::Restriction;

/// Only what bears on a kernel's code is filled in.
Capabilities gpu_with_everything() {
  using namespace opencl::ordering;
  Capabilities gpu;
  gpu.type = DeviceType::gpu;
  gpu.opencl_version = gpu.opencl_c_version = 300;
  gpu.spirv_version = 120;
  gpu.extensions = {"cl_khr_fp16",
                    "cl_khr_fp64",
                    "cl_khr_int64_base_atomics",
                    "cl_khr_int64_extended_atomics",
                    "cl_khr_spirv_no_integer_wrap_decoration",
                    "cl_khr_subgroups",
                    "cl_khr_subgroup_shuffle",
                    "cl_intel_subgroups",
                    "cl_intel_required_subgroup_size"};
  gpu.fp16 = gpu.fp64 = gpu.atomic64 = gpu.claims_sub_groups = true;
  gpu.single_config = opencl::fp_config::correctly_rounded_divide_sqrt;
  gpu.atomic_capabilities = gpu.fence_capabilities = relaxed | acq_rel | seq_cst | work_group | device | all_devices;
  gpu.pointer_memory = opencl::PointerMemory::usm;
  gpu.max_group_size = 1024;
  gpu.max_group_extents = {1024, 1024, 1024};
  gpu.max_argument_bytes = SIZE_MAX;
  gpu.max_constant_arguments = UINT32_MAX;
  gpu.global_bytes = gpu.max_allocation_bytes = gpu.constant_bytes = std::uint64_t{4} << 30;
  return gpu;
}

/// Those of any of the vendor's models.
std::vector<std::size_t> sub_group_sizes_of(Restriction vendor) {
  if (vendor == Restriction::nvidia) return {spirv::warp_size};
  if (vendor == Restriction::amd) return {32, 64};
  if (vendor == Restriction::intel_laptop) return {8, 16, 32};
  return {1};
}

} // namespace

VendorModel::VendorModel(Restriction vendor, std::optional<Route> route, bool passes_probes)
    : capabilities_(opencl::restricted(gpu_with_everything(), vendor)), route_(route_for(capabilities_, route)) {
  if (vendor == Restriction::nvidia) capabilities_.dialect = opencl::Dialect::ptx;
  if (vendor == Restriction::amd) capabilities_.dialect = opencl::Dialect::amdgcn;
  if (!passes_probes) return;
  sub_group_sizes_ = sub_group_sizes_of(vendor);
  fast_paths_ = candidate_fast_paths(capabilities_, route_);
}

} // namespace spoke::core
