// All of Spoke's inline PTX and AMD builtins.
#include "spirv/opencl_c/vendor_functions.hpp"

namespace spoke::spirv::opencl_c {
namespace {

// The mask is always full: PTX does not wait for lanes that have exited or that a partial warp lacks.
constexpr std::string_view ptx_warps = R"(static inline uint ptx_shuffle(uint value, uint lane) {
  uint result;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(value), "r"(lane));
  return result;
}
static inline uint ptx_ballot(uint vote) {
  uint votes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(votes) : "r"(vote));
  return votes;
}
static inline void ptx_warp_barrier(void) {
  __asm__ volatile("bar.warp.sync -1;" : : : "memory");
}
)";

constexpr std::string_view ptx_fences = R"(static inline void ptx_device_fence(void) {
  __asm__ volatile("membar.gl;" : : : "memory");
}
)";

// The instruction flushes subnormal operands and results to zero. Beside an addend of 2^-100 or more, a subnormal
// operand is rounded away anyhow, and no result is subnormal.
constexpr std::string_view ptx_float_add =
    R"(static inline float ptx_add_float(volatile __global float* sum, float addend) {
  if (fabs(addend) >= 0x1p-100f) {
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(sum), "f"(addend) : "memory");
    return old;
  }
  for (uint found = as_uint(*sum);;) {
    const uint expected = found, desired = as_uint(as_float(expected) + addend);
    if (desired != expected) found = atomic_cmpxchg((volatile __global uint*)sum, expected, desired);
    if (found == expected) return as_float(found);
  }
}
)";

constexpr std::string_view ptx_double_add =
    R"(static inline double ptx_add_double(volatile __global double* sum, double addend) {
  double old;
  __asm__ volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(old) : "l"(sum), "d"(addend) : "memory");
  return old;
}
)";

constexpr std::string_view amd_shuffles = R"(static inline uint amd_shuffle(uint value, uint lane) {
  return as_uint(__builtin_amdgcn_ds_bpermute(as_int(lane * 4), as_int(value)));
}
)";

} // namespace

std::string_view vendor_functions(FastPath path) {
  switch (path) {
  case FastPath::ptx_warps: return ptx_warps;
  case FastPath::ptx_fences: return ptx_fences;
  case FastPath::ptx_float_add: return ptx_float_add;
  case FastPath::ptx_double_add: return ptx_double_add;
  case FastPath::amd_shuffles: return amd_shuffles;
  case FastPath::explicit_atomics: break;
  }
  return "";
}

} // namespace spoke::spirv::opencl_c
