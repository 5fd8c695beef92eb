// The probe of each fast path. It calls the very functions that kernels will.
#include "runtime/core/fast_paths.hpp"

#include "runtime/core/probe.hpp"
#include "spirv/opencl_c/vendor_functions.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

using enum FastPath;

// Groups of 84 end in a short warp or wavefront, and their rows of 12 do not line up with any.
constexpr std::array<std::size_t, 3> group{12, 7, 1};
constexpr std::size_t groups = 16, items = group[0] * group[1] * groups;

// A probe sets each of its first `items` words to 1 if all went right. As many more words follow, and then four.
constexpr const char* common = R"(
#define GROUP ((uint)(get_local_size(0) * get_local_size(1)))
#define ITEMS (GROUP * (uint)get_num_groups(0))
#define OWN ((uint)(get_local_id(1) * get_local_size(0) + get_local_id(0)))
#define ITEM (GROUP * (uint)get_group_id(0) + OWN)
)";

// Only some warps take a branch, loops differ in length, and some warps leave early.
constexpr const char* warps_probe = R"(
__kernel void probe(__global uint* out) {
  __local uint posted[96];
  const uint warp = OWN / 32, lane = OWN % 32, first = OWN - lane, size = min(GROUP - first, 32u);
  uint wrong = ptx_shuffle(OWN, size - 1 - lane) != first + size - 1 - lane;
  wrong |= ptx_ballot(lane % 2) != 0xAAAAAAAAu >> (32 - size);
  for (uint round = 0; round < warp; ++round) wrong |= ptx_shuffle(OWN * round, round) != (first + round) * round;
  out[ITEM] = !wrong;
  if (warp == 1) return;
  posted[OWN] = ITEM;
  ptx_warp_barrier();
  out[ITEM] = !wrong && posted[OWN ^ 1] == (ITEM ^ 1);
}
)";

// Mirroring crosses the halves of a wavefront of 64, which the instruction cannot on some GPUs.
constexpr const char* shuffles_probe = R"(
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void probe(__global uint* out) {
  const uint lane = get_sub_group_local_id(), mirror = get_sub_group_size() - 1 - lane;
  uint wrong = amd_shuffle(lane + 100, mirror) != mirror + 100;
  for (uint round = 0; round < get_sub_group_id(); ++round)
    wrong |= amd_shuffle(OWN * round, 0) != sub_group_broadcast(OWN * round, 0);
  out[ITEM] = !wrong;
}
)";

// The old values must be 0, 1, 2 and so on, each once.
constexpr const char* addition_probe = R"(
__kernel void probe(__global uint* out) {
  const uint old = (uint)ADD((volatile __global NUMBER*)(out + 2 * ITEMS), 1);
  if (old < ITEMS) atomic_inc(out + old);
}
)";

// The last work-item to take a ticket must see what all the others wrote before they took theirs.
constexpr const char* ordering_probe = R"(
__kernel void probe(__global uint* out) {
  __global uint* posted = out + ITEMS;
  posted[ITEM] = ITEM + 1;
  if (take_ticket(out + 2 * ITEMS) != ITEMS - 1) return;
  for (uint item = 0; item < ITEMS; ++item) out[item] = posted[item] == item + 1;
}
)";

constexpr const char* ticket_by_fences = R"(
static uint take_ticket(__global uint* counter) {
  ptx_device_fence();
  const uint ticket = atomic_inc(counter);
  ptx_device_fence();
  return ticket;
}
)";

constexpr const char* ticket_by_orders = R"(
static uint take_ticket(__global uint* counter) {
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  return atomic_fetch_add_explicit((volatile __global atomic_uint*)counter, 1, memory_order_acq_rel, memory_scope_device);
}
)";

std::string probe_source(FastPath path) {
  const std::string start = std::string(spirv::opencl_c::vendor_functions(path)) + common;
  switch (path) {
  case explicit_atomics: return start + ticket_by_orders + ordering_probe;
  case ptx_fences: return start + ticket_by_fences + ordering_probe;
  case ptx_warps: return start + warps_probe;
  case ptx_float_add: return start + "#define NUMBER float\n#define ADD ptx_add_float" + addition_probe;
  case ptx_double_add: return start + "#define NUMBER double\n#define ADD ptx_add_double" + addition_probe;
  case amd_shuffles: break;
  }
  return start + shuffles_probe;
}

Verdict probe(const Device& device, FastPath path) {
  const auto program = build_probe(device, probe_source(path), path == explicit_atomics || path == amd_shuffles);
  if (!program) return Verdict::refused;
  opencl::Kernel kernel(*program, "probe");
  if (kernel.max_group_size() < group[0] * group[1]) return Verdict::refused;
  const std::vector<std::uint32_t> words = run_probe(device, kernel, group, groups, 2 * items + 4);
  return std::count(words.begin(), words.begin() + items, 1) == items ? Verdict::works : Verdict::wrong;
}

} // namespace

FastPaths candidate_fast_paths(const Capabilities& device, Route route) {
  FastPaths paths;
  if (route != Route::source) return paths;
  if (device.opencl_c_version >= 200 && device.has_ordered_atomics()) paths.insert(explicit_atomics);
  if (device.dialect == opencl::Dialect::amdgcn && device.claims_sub_groups) paths.insert(amd_shuffles);
  if (device.dialect != opencl::Dialect::ptx) return paths;
  paths.insert({ptx_fences, ptx_float_add});
  if (!device.claims_sub_groups) paths.insert(ptx_warps);
  if (device.fp64 && device.atomic64) paths.insert(ptx_double_add);
  return paths;
}

Verdict verdict_on(const Device& device, FastPath path) {
  if (!candidate_fast_paths(device.capabilities(), device.route()).contains(path)) return Verdict::not_offered;
  if (path == amd_shuffles && !device.has_native_sub_groups()) return Verdict::not_offered;
  return static_cast<Verdict>(
      remembered(device, name_of(path), [&] { return static_cast<unsigned>(probe(device, path)); }));
}

bool Device::takes(FastPath path) const { return verdict_on(*this, path) == Verdict::works; }

} // namespace spoke::core
