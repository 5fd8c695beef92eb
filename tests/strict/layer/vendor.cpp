// The vendors' limits, from their drivers' published answers. Where models differ, the smaller figure stands.
#include "tests/strict/layer/vendor.hpp"

#include <cstdio>
#include <iterator>

namespace strict {
namespace {

std::vector<std::string> words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<std::string> core_extensions_and(const std::string& more) {
  return words("cl_khr_icd cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
               "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
               "cl_khr_local_int32_extended_atomics " +
               more);
}

Vendor nvidia() {
  return {.name = "nvidia",
          .version = 300,
          .c_versions = {100, 110, 120, 300},
          .extensions = core_extensions_and(
              "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_nv_device_attribute_query"),
          .features = words("__opencl_c_fp64 __opencl_c_int64"),
          .target = "nvptx64-nvidia-nvcl",
          .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
          .atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
          .fences = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
          .out_of_order_queues = true,
          .argument_bytes = 4352,
          .group_size = 1024,
          .group_extents = {1024, 1024, 64},
          .local_bytes = 48 << 10,
          .constant_bytes = 64 << 10,
          .constant_count = 9};
}

Vendor amd() {
  return {.name = "amd",
          .version = 200,
          .c_versions = {100, 110, 120, 200},
          .extensions =
              core_extensions_and("cl_khr_fp64 cl_khr_fp16 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
                                  "cl_khr_subgroups cl_amd_device_attribute_query"),
          .target = "amdgcn-amd-amdhsa",
          .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
          .non_uniform_groups = true,
          .group_extents = {1024, 1024, 1024},
          .local_bytes = 64 << 10,
          .allocation_percent = 85};
}

Vendor intel_laptop() {
  return {.name = "intel-laptop",
          .version = 300,
          .c_versions = {100, 110, 120, 300},
          .extensions = core_extensions_and(
              "cl_khr_fp16 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_il_program "
              "cl_khr_spirv_no_integer_wrap_decoration cl_khr_expect_assume cl_khr_subgroups cl_khr_subgroup_ballot "
              "cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_extended_types "
              "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_non_uniform_arithmetic "
              "cl_khr_subgroup_clustered_reduce cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_short "
              "cl_intel_subgroups_long cl_intel_spirv_subgroups cl_intel_required_subgroup_size "
              "cl_intel_unified_shared_memory"),
          .features = words("__opencl_c_int64 __opencl_c_subgroups __opencl_c_generic_address_space "
                            "__opencl_c_program_scope_global_variables __opencl_c_work_group_collective_functions "
                            "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
                            "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices"),
          .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
          .sub_group_sizes = {8, 16, 32},
          .non_uniform_groups = true,
          .out_of_order_queues = true,
          .argument_bytes = 2048,
          .local_bytes = 64 << 10,
          .allocation_percent = 100,
          .allocation_bytes = 4ULL << 30};
}

Vendor cl12() { return {.name = "cl12", .extensions = core_extensions_and("cl_khr_fp64"), .constant_bytes = 64 << 10}; }

Vendor chosen() {
  const char* variable = std::getenv("SPOKE_STRICT");
  const std::string name = variable != nullptr ? variable : "";
  for (const Vendor& known : {nvidia(), amd(), intel_laptop(), cl12()})
    if (known.name == name) return known;
  std::fprintf(stderr, "strict OpenCL: SPOKE_STRICT is '%s', not nvidia, amd, intel-laptop or cl12\n", name.c_str());
  std::abort();
}

} // namespace

const Vendor& vendor() {
  static const auto* only = new Vendor(chosen());
  return *only;
}

} // namespace strict
