// Cuts the driver's answers down to the vendor's. Names and the device's type stay, as the driver's own faults do.
#include "tests/strict/layer/dialects.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <cstring>

namespace strict {
namespace {

/// The bytes of an answer, edited as the type that the query has.
struct Answer {
  std::string bytes;

  template <class Item> std::vector<Item> list() const {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    std::copy_n(bytes.data(), items.size() * sizeof(Item), reinterpret_cast<char*>(items.data()));
    return items;
  }
  template <class Item> void set_list(const std::vector<Item>& items) {
    bytes.assign(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
  }
  template <class Item, class Wanted> void keep(Wanted wanted) {
    std::vector<Item> items = list<Item>();
    std::erase_if(items, [&](const Item& item) { return !wanted(item); });
    set_list(items);
  }
  void at_most(cl_ulong limit) { set_list<cl_ulong>({std::min(list<cl_ulong>().at(0), limit)}); }
  void mask(cl_bitfield bits) { set_list<cl_bitfield>({list<cl_bitfield>().at(0) & bits}); }
  void zero_unless(bool offered) {
    if (!offered) std::ranges::fill(bytes, '\0');
  }
  /// For text such as "OpenCL C 3.0 PoCL".
  void version_at_most(unsigned limit) {
    const std::size_t dot = bytes.find('.');
    if (100U * (bytes.at(dot - 1) - '0') + 10U * (bytes.at(dot + 1) - '0') <= limit) return;
    bytes[dot - 1] = '0' + limit / 100;
    bytes[dot + 1] = '0' + limit / 10 % 10;
  }
  void keep_extensions() {
    std::istringstream all(bytes.substr(0, bytes.find('\0')));
    bytes.clear();
    for (std::string word; all >> word;)
      if (vendor().has(word)) bytes += word + ' ';
    // Intel's CPU driver has these functions, but lists only its own extension, which includes them.
    if (vendor().has("cl_khr_subgroups") && all.str().find("cl_intel_subgroups") != std::string::npos &&
        bytes.find("cl_khr_subgroups ") == std::string::npos)
      bytes += "cl_khr_subgroups ";
    // These are how a program knows whose compiler it has.
    for (const std::string mark : {"cl_nv_device_attribute_query", "cl_amd_device_attribute_query"})
      if (vendor().has(mark)) bytes += mark;
    bytes += '\0';
  }
};

bool is_known(cl_device_info name) {
  const Vendor& v = vendor();
  if (name == CL_DEVICE_SUB_GROUP_SIZES_INTEL) return v.has("cl_intel_required_subgroup_size");
  if (name >= CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL && name <= CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL)
    return v.has("cl_intel_unified_shared_memory");
  // Core queries are numbered in the order of the versions that brought them.
  return name <= (v.version >= 300   ? CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED
                  : v.version >= 200 ? CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
                                     : CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT);
}

cl_ulong largest_allocation(cl_device_id device) {
  cl_ulong memory = 0, largest = 0;
  driver.clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, nullptr);
  driver.clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, nullptr);
  return std::min({largest, memory * vendor().allocation_percent / 100, vendor().allocation_bytes});
}

void cut_down(cl_device_id device, cl_device_info name, Answer& answer) {
  const Vendor& v = vendor();
  switch (name) {
  // Binaries that were cached without the layer have not had their source checked, and must not be found.
  case CL_DRIVER_VERSION:
    answer.bytes.insert(answer.bytes.find('\0'), " (strict " + v.name + dialect_settings() + ")");
    return;
  case CL_DEVICE_VERSION: return answer.version_at_most(v.version);
  case CL_DEVICE_OPENCL_C_VERSION: return answer.version_at_most(v.has_c_version(200) ? 200 : 120);
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return answer.keep<cl_name_version>([&](const cl_name_version& entry) {
      return v.has_c_version(100 * CL_VERSION_MAJOR(entry.version) + 10 * CL_VERSION_MINOR(entry.version));
    });
  case CL_DEVICE_EXTENSIONS: return answer.keep_extensions();
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
  case CL_DEVICE_OPENCL_C_FEATURES:
    return answer.keep<cl_name_version>([&](const cl_name_version& entry) { return v.has(entry.name); });
  case CL_DEVICE_IL_VERSION: return answer.zero_unless(v.has("cl_khr_il_program"));
  case CL_DEVICE_ILS_WITH_VERSION:
    return answer.keep<cl_name_version>([&](const cl_name_version&) { return v.has("cl_khr_il_program"); });

  case CL_DEVICE_DOUBLE_FP_CONFIG:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return answer.zero_unless(v.has("cl_khr_fp64"));
  case CL_DEVICE_HALF_FP_CONFIG:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: return answer.zero_unless(v.has("cl_khr_fp16"));
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return answer.mask(v.atomics);
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: return answer.mask(v.fences);
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: return answer.zero_unless(v.has("__opencl_c_generic_address_space"));
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return answer.zero_unless(v.has("__opencl_c_work_group_collective_functions"));
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    return answer.zero_unless(v.has_c_version(200) || v.has("__opencl_c_program_scope_global_variables"));

  case CL_DEVICE_MAX_NUM_SUB_GROUPS: return answer.zero_unless(v.has("cl_khr_subgroups"));
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return answer.keep<std::size_t>([&](std::size_t size) { return v.has_sub_group_size(size); });
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: return answer.zero_unless(v.non_uniform_groups);
  case CL_DEVICE_MAX_PARAMETER_SIZE: return answer.at_most(v.argument_bytes);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer.at_most(v.group_size);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
    std::vector<std::size_t> extents = answer.list<std::size_t>();
    for (std::size_t d = 0; d < 3; ++d) extents.at(d) = std::min(extents.at(d), v.group_extents[d]);
    return answer.set_list(extents);
  }
  case CL_DEVICE_EXECUTION_CAPABILITIES: return answer.mask(CL_EXEC_KERNEL);
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    return answer.mask(v.out_of_order_queues ? ~0ULL : CL_QUEUE_PROFILING_ENABLE);
  case CL_DEVICE_IMAGE_SUPPORT: return answer.zero_unless(false);

  case CL_DEVICE_LOCAL_MEM_SIZE: return answer.at_most(v.local_bytes);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return answer.at_most(v.constant_bytes);
  case CL_DEVICE_MAX_CONSTANT_ARGS:
    return answer.set_list<cl_uint>({std::min(answer.list<cl_uint>().at(0), v.constant_count)});
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer.at_most(largest_allocation(device));
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return answer.zero_unless(v.name == "intel-laptop");
  case CL_DEVICE_SVM_CAPABILITIES: return answer.mask(v.svm);
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return answer.mask(CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL);
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL: return answer.zero_unless(false);
  default: return;
  }
}

cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t room, void* out, std::size_t* needed) {
  if (!is_known(name)) return CL_INVALID_VALUE;
  std::size_t bytes = 0;
  cl_int status = driver.clGetDeviceInfo(device, name, 0, nullptr, &bytes);
  Answer answer{std::string(bytes, '\0')};
  if (status == CL_SUCCESS && bytes != 0)
    status = driver.clGetDeviceInfo(device, name, bytes, answer.bytes.data(), nullptr);
  if (status != CL_SUCCESS) return status;

  cut_down(device, name, answer);
  if (out != nullptr && room < answer.bytes.size()) return CL_INVALID_VALUE;
  if (out != nullptr) std::ranges::copy(answer.bytes, static_cast<char*>(out));
  if (needed != nullptr) *needed = answer.bytes.size();
  return CL_SUCCESS;
}

cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, std::size_t room,
                      void* out, std::size_t* needed) {
  const cl_int status = driver.clGetKernelWorkGroupInfo(kernel, device, name, room, out, needed);
  if (status == CL_SUCCESS && out != nullptr && name == CL_KERNEL_WORK_GROUP_SIZE) {
    auto& size = *static_cast<std::size_t*>(out);
    size = std::min(size, vendor().group_size);
  }
  return status;
}

} // namespace

void check_allocation_size(cl_context context, std::size_t bytes) {
  std::size_t list_bytes = 0;
  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, nullptr, &list_bytes);
  std::vector<cl_device_id> devices(list_bytes / sizeof(cl_device_id));
  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, list_bytes, static_cast<void*>(devices.data()), nullptr);
  for (cl_device_id device : devices)
    if (const cl_ulong limit = largest_allocation(device); bytes > limit)
      refuse("an allocation of ", bytes, " bytes is over the limit of ", limit);
}

void check_queries(Calls& calls) {
  calls.clGetDeviceInfo = get_device_info;
  calls.clGetKernelWorkGroupInfo = get_group_info;
}

} // namespace strict
