// Fills a capability record from the driver's answers.
#include "runtime/opencl/api.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/quirks.hpp"

#include <algorithm>
#include <cstdio>

namespace spoke::opencl {
namespace {

// From cl_ext_float_atomics, which older headers lack.
constexpr cl_device_info single_atomic_capabilities = 0x4231, double_atomic_capabilities = 0x4232;
constexpr cl_bitfield atomic_add_everywhere = 1U << 1 | 1U << 17, atomic_min_max_everywhere = 1U << 2 | 1U << 18;

/// A query that the driver does not know gives zero or nothing.
struct Queries {
  cl_device_id device;

  template <class Number> Number get(cl_device_info name) const {
    Number number{};
    return clGetDeviceInfo(device, name, sizeof number, &number, nullptr) == CL_SUCCESS ? number : Number{};
  }
  cl_uint word(cl_device_info name) const { return get<cl_uint>(name); }
  cl_ulong wide(cl_device_info name) const { return get<cl_ulong>(name); }
  std::size_t size(cl_device_info name) const { return get<std::size_t>(name); }
  bool flag(cl_device_info name) const { return word(name) != 0; }
  bool has_all(cl_device_info name, cl_bitfield bits) const { return (wide(name) & bits) == bits; }
  auto asker(cl_device_info name) const {
    return [this, name](std::size_t bytes, void* out, std::size_t* needed) {
      return clGetDeviceInfo(device, name, bytes, out, needed);
    };
  }
  std::string text(cl_device_info name) const { return query_text(asker(name)); }
  template <class Item> std::vector<Item> list(cl_device_info name) const { return query_list<Item>(asker(name)); }
};

std::vector<std::string> split_words(const std::string& text) {
  std::vector<std::string> words;
  for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(' ', end)) != std::string::npos;) {
    end = text.find(' ', start);
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

/// 120 for "OpenCL C 1.2 PoCL" or "SPIR-V_1.2".
unsigned parse_version(const std::string& text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == text.size()) return 0;
  const unsigned major = text[dot - 1] - '0', minor = text[dot + 1] - '0';
  return major <= 9 && minor <= 9 ? 100 * major + 10 * minor : 0;
}

DeviceType type_of(cl_device_type bits) {
  // Simulators claim every type at once, and must not be taken for the best GPU.
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::accelerator : DeviceType::custom;
}

void read_identity(const Queries& ask, Capabilities& c) {
  c.name = ask.text(CL_DEVICE_NAME);
  c.vendor = ask.text(CL_DEVICE_VENDOR);
  c.version = ask.text(CL_DEVICE_VERSION);
  c.driver_version = ask.text(CL_DRIVER_VERSION);
  c.profile = ask.text(CL_DEVICE_PROFILE);
  c.extensions = split_words(ask.text(CL_DEVICE_EXTENSIONS));
  c.type = type_of(ask.wide(CL_DEVICE_TYPE));
  c.vendor_id = ask.word(CL_DEVICE_VENDOR_ID);
  c.opencl_version = parse_version(c.version);
  c.available = ask.flag(CL_DEVICE_AVAILABLE);
  c.little_endian = ask.flag(CL_DEVICE_ENDIAN_LITTLE);
  c.address_bits = ask.word(CL_DEVICE_ADDRESS_BITS);
}

void read_languages(const Queries& ask, Capabilities& c) {
  c.has_compiler = ask.flag(CL_DEVICE_COMPILER_AVAILABLE);
  c.has_linker = ask.flag(CL_DEVICE_LINKER_AVAILABLE);
  c.c_version = ask.text(CL_DEVICE_OPENCL_C_VERSION);
  c.opencl_c_version = parse_version(c.c_version);
  if (c.opencl_version >= 300) {
    for (const auto& entry : ask.list<cl_name_version>(CL_DEVICE_OPENCL_C_ALL_VERSIONS))
      c.opencl_c_version =
          std::max(c.opencl_c_version, 100 * CL_VERSION_MAJOR(entry.version) + 10 * CL_VERSION_MINOR(entry.version));
    for (const auto& entry : ask.list<cl_name_version>(CL_DEVICE_OPENCL_C_FEATURES))
      c.c_features.emplace_back(entry.name);
  }
  if (c.has_extension("cl_nv_device_attribute_query")) c.dialect = Dialect::ptx;
  if (c.has_extension("cl_amd_device_attribute_query")) c.dialect = Dialect::amdgcn;
  if (c.opencl_version >= 210 || c.has_extension("cl_khr_il_program"))
    for (const std::string& language : split_words(ask.text(CL_DEVICE_IL_VERSION)))
      if (language.starts_with("SPIR-V_")) c.spirv_version = std::max(c.spirv_version, parse_version(language));
}

void read_execution(const Queries& ask, Capabilities& c) {
  c.compute_units = std::max(1U, ask.word(CL_DEVICE_MAX_COMPUTE_UNITS));
  c.clock_mhz = ask.word(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  c.timer_resolution = ask.size(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  c.printf_buffer_bytes = ask.size(CL_DEVICE_PRINTF_BUFFER_SIZE);
  c.max_group_size = ask.size(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  auto extents = ask.list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  extents.resize(3, 1);
  std::ranges::copy(extents, c.max_group_extents.begin());
  c.max_argument_bytes = ask.size(CL_DEVICE_MAX_PARAMETER_SIZE);
  c.native_kernels = ask.has_all(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL);
  c.preferred_widths = {
      ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR),  ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT),
      ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT),   ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG),
      ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF),  ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT),
      ask.word(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE)};
  c.native_widths = {ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR),  ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT),
                     ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT),   ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG),
                     ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF),  ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
                     ask.word(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE)};
  c.claims_sub_groups =
      c.opencl_c_version >= 200 && (c.has_extension("cl_khr_subgroups") || c.has_extension("cl_intel_subgroups") ||
                                    c.has_c_feature("__opencl_c_subgroups"));
  if (c.opencl_version >= 210) c.max_sub_groups = ask.word(CL_DEVICE_MAX_NUM_SUB_GROUPS);
}

void read_memory(const Queries& ask, Capabilities& c) {
  c.global_bytes = ask.wide(CL_DEVICE_GLOBAL_MEM_SIZE);
  c.max_allocation_bytes = ask.wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  c.local_bytes = ask.wide(CL_DEVICE_LOCAL_MEM_SIZE);
  c.constant_bytes = ask.wide(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  c.max_constant_arguments = ask.word(CL_DEVICE_MAX_CONSTANT_ARGS);
  c.cache_bytes = ask.wide(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  c.cache_line_bytes = ask.word(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  c.cache_type = ask.word(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE);
  c.base_alignment_bits = ask.word(CL_DEVICE_MEM_BASE_ADDR_ALIGN);
  c.dedicated_local_memory = ask.word(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  c.error_correction = ask.flag(CL_DEVICE_ERROR_CORRECTION_SUPPORT);
  c.unified_memory = ask.flag(CL_DEVICE_HOST_UNIFIED_MEMORY);

  const cl_bitfield svm = c.opencl_version >= 200 ? ask.wide(CL_DEVICE_SVM_CAPABILITIES) : 0;
  const auto has_usm = [&](cl_device_info kind) { return ask.has_all(kind, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL); };
  if (c.has_extension("cl_intel_unified_shared_memory") && has_usm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) &&
      has_usm(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) &&
      has_usm(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL))
    c.pointer_memory = PointerMemory::usm;
  else if ((svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0)
    c.pointer_memory = PointerMemory::fine_svm;
  else if ((svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0)
    c.pointer_memory = PointerMemory::coarse_svm;
  c.system_pointers = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 || quirks::hides_system_pointers(c);
  c.concurrent_atomics = c.pointer_memory == PointerMemory::usm && !c.is_host()
                             ? ask.has_all(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
                                           CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)
                             : (svm & CL_DEVICE_SVM_ATOMICS) != 0;
}

void read_arithmetic(const Queries& ask, Capabilities& c) {
  c.fp16 = c.has_extension("cl_khr_fp16");
  c.fp64 = c.has_extension("cl_khr_fp64");
  c.single_config = ask.wide(CL_DEVICE_SINGLE_FP_CONFIG);
  if (c.fp16) c.half_config = ask.wide(CL_DEVICE_HALF_FP_CONFIG);
  if (c.fp64) c.double_config = ask.wide(CL_DEVICE_DOUBLE_FP_CONFIG);

  c.atomic64 = c.has_extension("cl_khr_int64_base_atomics");
  if (c.opencl_version >= 300) {
    c.atomic_capabilities = ask.wide(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
    c.fence_capabilities = ask.wide(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES);
  } else {
    using namespace ordering;
    c.atomic_capabilities =
        relaxed | work_group | device | (c.opencl_version >= 200 ? acq_rel | seq_cst | all_devices : 0);
    c.fence_capabilities = c.atomic_capabilities | acq_rel;
  }
  if (!c.has_extension("cl_ext_float_atomics")) return;
  c.fp32_atomic_add = ask.has_all(single_atomic_capabilities, atomic_add_everywhere);
  c.fp32_atomic_min_max = ask.has_all(single_atomic_capabilities, atomic_min_max_everywhere);
  c.fp64_atomic_add = c.fp64 && ask.has_all(double_atomic_capabilities, atomic_add_everywhere);
  c.fp64_atomic_min_max = c.fp64 && ask.has_all(double_atomic_capabilities, atomic_min_max_everywhere);
}

} // namespace

bool Capabilities::has_extension(std::string_view extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

bool Capabilities::has_c_feature(std::string_view feature) const {
  return std::ranges::find(c_features, feature) != c_features.end();
}

const char* name_of(DeviceType type) {
  constexpr std::array names{"cpu", "gpu", "accelerator", "custom"};
  return names[static_cast<std::size_t>(type)];
}

const char* name_of(PointerMemory memory) {
  constexpr std::array names{"USM", "fine-grained SVM", "coarse-grained SVM", "plain buffers"};
  return names[static_cast<std::size_t>(memory)];
}

PlatformDescription describe_platform(cl_platform_id platform) {
  const auto text = [&](cl_platform_info name) {
    return query_text([&](std::size_t bytes, void* out, std::size_t* needed) {
      return clGetPlatformInfo(platform, name, bytes, out, needed);
    });
  };
  return {text(CL_PLATFORM_NAME), text(CL_PLATFORM_VENDOR), text(CL_PLATFORM_VERSION), text(CL_PLATFORM_PROFILE),
          split_words(text(CL_PLATFORM_EXTENSIONS))};
}

Capabilities read_capabilities(cl_device_id device, const PlatformDescription& platform) {
  const Queries ask{device};
  Capabilities capabilities;
  capabilities.platform_name = platform.name;
  capabilities.platform_version = platform.version;
  read_identity(ask, capabilities);
  read_languages(ask, capabilities);
  read_execution(ask, capabilities);
  read_memory(ask, capabilities);
  read_arithmetic(ask, capabilities);
  return capabilities;
}

std::vector<std::size_t> Device::selectable_sub_group_sizes() const {
  if (!capabilities_.has_extension("cl_intel_required_subgroup_size")) return {};
  auto sizes = Queries{id_}.list<std::size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  const auto& range = capabilities_.sub_group_size_range;
  std::erase_if(sizes, [&](std::size_t size) { return size < range[0] || size > range[1]; });
  return sizes;
}

} // namespace spoke::opencl
