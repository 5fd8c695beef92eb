// Each model follows the vendor's reference for that instruction, and knows nothing of how Spoke uses it.
#include "tests/strict/layer/dialects.hpp"

#include "tests/strict/layer/vendor.hpp"

namespace strict {
namespace {

struct Model {
  std::string_view instruction;
  /// OpenCL C, with the instruction's own %0, %1 and %2.
  std::string_view right, wrong;
};

constexpr Model models[] = {
    {"shfl.sync.idx.b32 %0, %1, %2, 31, -1;", "%0 = strict_lane(%1, %2 & 31);", "%0 = strict_lane(%1, %2 & 15);"},
    {"{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }",
     "%0 = sub_group_reduce_add((uint)(%1 != 0) << get_sub_group_local_id());", "%0 = 0;"},
    {"bar.warp.sync -1;", "sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);", ";"},
    // x86 cannot show a missing fence.
    {"membar.gl;", "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
     "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"},
    {"atom.global.add.f32 %0, [%1], %2;", "%0 = strict_add_f32(%1, %2);", "%0 = strict_add_f32(%1, 2 * %2);"},
    {"atom.global.add.f64 %0, [%1], %2;", "%0 = strict_add_f64(%1, %2);", "%0 = strict_add_f64(%1, 2 * %2);"},
};

constexpr const char* addition_models = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
static float strict_flush(float x) { return fabs(x) < FLT_MIN ? copysign(0.0f, x) : x; }
static float strict_add_f32(volatile __global float* sum, float x) {
  for (uint old = 0, found;; old = found) {
    found = atomic_cmpxchg((volatile __global uint*)sum, old,
                           as_uint(strict_flush(strict_flush(as_float(old)) + strict_flush(x))));
    if (found == old) return as_float(old);
  }
}
static double strict_add_f64(volatile __global double* sum, double x) {
  for (ulong old = 0, found;; old = found) {
    found = atom_cmpxchg((volatile __global ulong*)sum, old, as_ulong(as_double(old) + x));
    if (found == old) return as_double(old);
  }
}
)";

// A lane that does not exist gives rubbish.
constexpr const char* sub_group_models = R"(
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
static uint strict_lane(uint value, uint lane) {
  const bool exists = lane < get_sub_group_size();
  const uint found = intel_sub_group_shuffle(value, exists ? lane : 0);
  return exists ? found : 0xDEADBEEF;
}
static size_t strict_local_id(uint d) {
  const uint flat = get_local_id(0), x = get_global_offset(0), y = get_global_offset(1);
  return d == 0 ? flat % x : d == 1 ? flat / x % y : flat / x / y;
}
#define get_local_id(d) strict_local_id(d)
#define get_local_size(d) get_global_offset(d)
#define get_global_size(d) (get_num_groups(d) * get_local_size(d))
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))
#define __builtin_amdgcn_ds_bpermute(address, value) as_int(strict_lane(as_uint(value), (address) / 4 % STRICT_REACH))
)";

std::string setting(const char* name, const char* otherwise, std::initializer_list<std::string_view> choices) {
  const char* value = std::getenv(name);
  if (value == nullptr) return otherwise;
  if (std::ranges::count(choices, value) == 0) refuse(name, " cannot be '", value, "'");
  return value;
}

std::string behaviour() { return setting("SPOKE_STRICT_DIALECT", "works", {"works", "refused", "wrong"}); }

/// Zero if the vendor's sub-groups are the driver's own.
std::size_t lanes() {
  if (vendor().has("cl_amd_device_attribute_query"))
    return std::stoul(setting("SPOKE_STRICT_LANES", "32", {"32", "64"}));
  return vendor().has("cl_nv_device_attribute_query") ? 32 : 0;
}

void replace_all(std::string& text, std::string_view from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

/// Takes `__asm__ volatile("instruction" : "=r"(name) : "r"(name) ...);`.
std::string model_of(const std::string& statement) {
  const std::size_t start = statement.find('"') + 1, end = statement.find('"', start);
  const std::string instruction = statement.substr(start, end - start);
  const auto* model = std::ranges::find(models, instruction, &Model::instruction);
  if (model == std::end(models)) refuse("the layer has no model of the PTX '", instruction, "'");
  std::string text(behaviour() == "wrong" ? model->wrong : model->right);
  std::size_t at = end + 1;
  for (int operand = 0; (at = statement.find("\"(", at)) != std::string::npos; ++operand) {
    ++at;
    replace_all(text, "%" + std::to_string(operand), statement.substr(at, statement.find(')', at) + 1 - at));
  }
  return text;
}

} // namespace

std::string emulate_dialect(std::string source) {
  const auto mentions = [&](const char* word) { return source.find(word) != std::string::npos; };
  if (lanes() == 0) return source;
  if (behaviour() == "refused" && (mentions("__asm__") || mentions("__builtin_amdgcn_")))
    return "#error this compiler takes only standard OpenCL C\n";
  for (std::size_t at = 0; (at = source.find("__asm__", at)) != std::string::npos;) {
    const std::size_t length = source.find('\n', at) - at;
    source.replace(at, length, model_of(source.substr(at, length)));
  }
  std::string prelude = mentions("strict_add_") ? addition_models : "";
  if (mentions("sub_group") || mentions("strict_lane") || mentions("__builtin_amdgcn_")) {
    prelude +=
        "#define STRICT_REACH " + std::to_string(behaviour() == "wrong" ? lanes() / 2 : lanes()) + sub_group_models;
    replace_all(source, "kernel void ",
                "kernel __attribute__((intel_reqd_sub_group_size(" + std::to_string(lanes()) + "))) void ");
  }
  return prelude + source;
}

std::string dialect_settings() { return lanes() == 0 ? "" : ", " + std::to_string(lanes()) + ", " + behaviour(); }

Launch::Launch(cl_kernel kernel, cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
               const std::size_t* local)
    : dimensions(dimensions), offset(offset), global(global), local(local) {
  std::size_t required = 0;
  if (lanes() != 0)
    driver.clGetKernelSubGroupInfo(kernel, nullptr, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, nullptr, sizeof required,
                                   &required, nullptr);
  if (required == 0) return;
  if (offset != nullptr || local == nullptr) refuse("the layer has no model of sub-groups with an offset or no group");
  for (cl_uint d = 0; d < dimensions; ++d) {
    shape_[d] = local[d];
    flat_local_[0] *= local[d];
    flat_global_[d] = global[d] / local[d];
  }
  flat_global_[0] *= flat_local_[0];
  this->dimensions = 3;
  this->offset = shape_.data();
  this->global = flat_global_.data();
  this->local = flat_local_.data();
}

} // namespace strict
